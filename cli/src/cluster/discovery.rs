//! What a cluster serves, from aggregated discovery: two requests, however many APIs there are.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use serde::Deserialize;

use super::{Connection, Failure};

const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
                          application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList";

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

#[derive(Default)]
pub(crate) struct Discovery {
    /// Each resource once, in its preferred version, with the core group first.
    pub(crate) resources: Vec<ApiResource>,
    /// Each `GROUP/VERSION` whose server does not answer.
    pub(super) stale: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ApiResource {
    #[serde(skip)]
    pub(crate) group: String,
    #[serde(skip)]
    pub(crate) version: String,
    #[serde(rename = "resource")]
    pub(crate) plural: String,
    response_kind: Named,
    scope: String,
    singular_resource: String,
    short_names: Vec<String>,
    verbs: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Named {
    #[serde(alias = "kind")]
    name: String,
}

#[derive(Deserialize)]
struct Groups {
    items: Vec<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    metadata: Named,
    /// The preferred one first.
    versions: Vec<Version>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Version {
    version: String,
    freshness: String,
    resources: Vec<ApiResource>,
}

impl Discovery {
    pub(crate) async fn of(connection: &Connection) -> Result<Self, Failure> {
        let groups = |path| connection.get_as::<Groups>(path, AGGREGATED);
        let (core, named) = futures::future::try_join(groups("/api"), groups("/apis")).await?;
        let (mut resources, mut stale) = (Vec::<ApiResource>::new(), Vec::new());
        for Group { metadata: Named { name: group }, versions } in core.items.into_iter().chain(named.items) {
            let group_start = resources.len();
            for Version { version, freshness, resources: served } in versions {
                if freshness == "Stale" {
                    stale.push(format!("{group}/{version}"));
                    continue;
                }
                for resource in served {
                    if resources[group_start..].iter().all(|known| known.plural != resource.plural) {
                        resources.push(ApiResource { group: group.clone(), version: version.clone(), ..resource });
                    }
                }
            }
        }
        Ok(Self { resources, stale })
    }

    /// The resource with exactly this name: `pods`, `deployments.apps`.
    pub(crate) fn resource(&self, name: &str) -> Option<&ApiResource> {
        let (plural, group) = name.split_once('.').unwrap_or((name, ""));
        self.resources.iter().find(|resource| resource.plural == plural && resource.group == group)
    }

    /// Takes what kubectl takes: a kind, a plural, a singular or a short name, with or without `.GROUP` or `.VERSION.GROUP`.
    pub(crate) fn find(&self, word: &str) -> Option<ApiResource> {
        let (name, qualifier) = word.split_once('.').unwrap_or((word, ""));
        let named = |short: bool| self.resources.iter().filter(move |resource| resource.is_called(name, short));
        let mut candidates = named(false).chain(named(true));
        let found = candidates.clone().find(|resource| qualifier.is_empty() || resource.group == qualifier).cloned();
        found.or_else(|| {
            let (version, group) = qualifier.split_once('.')?;
            let resource = candidates.find(|resource| resource.group == group)?;
            Some(ApiResource { version: version.to_owned(), ..resource.clone() })
        })
    }
}

impl ApiResource {
    pub(crate) fn kind(&self) -> &str {
        &self.response_kind.name
    }

    pub(super) fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }

    pub(crate) fn is_namespaced(&self) -> bool {
        self.scope == "Namespaced"
    }

    pub(super) fn allows(&self, verb: &str) -> bool {
        self.verbs.iter().any(|allowed| allowed == verb)
    }

    pub(crate) fn object_path(&self, namespace: &str, name: &str) -> String {
        format!("{}/{}", self.collection_path(namespace), escape(name))
    }

    pub(super) fn collection_path(&self, namespace: &str) -> String {
        let Self { group, version, plural, .. } = self;
        let api = if group.is_empty() { format!("/api/{version}") } else { format!("/apis/{group}/{version}") };
        if self.is_namespaced() {
            format!("{api}/namespaces/{}/{plural}", escape(namespace))
        } else {
            format!("{api}/{plural}")
        }
    }

    fn is_called(&self, name: &str, by_short_name: bool) -> bool {
        if by_short_name {
            self.short_names.iter().any(|short| short.eq_ignore_ascii_case(name))
        } else {
            [self.kind(), &self.plural, &self.singular_resource].iter().any(|full| full.eq_ignore_ascii_case(name))
        }
    }
}

/// As kubectl takes it: `pods`, `deployments.apps`.
impl fmt::Display for ApiResource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}{}", self.plural, if self.group.is_empty() { "" } else { "." }, self.group)
    }
}

/// For a part of a path or a query.
pub(super) fn escape(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, RESERVED)
}
