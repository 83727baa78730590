//! kubectl's flags, and the kubeconfig that they point into.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};
use kube::{Client, Config};

use super::{Connection, Failure};

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster options")]
pub(crate) struct Access {
    /// The kubeconfig to use, in place of $KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,

    /// How long to wait for one cluster to answer
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = humantime::parse_duration)]
    pub(crate) timeout: Duration,
}

/// For a command that talks to a single cluster.
#[derive(clap::Args)]
#[command(next_help_heading = "Cluster options")]
pub(crate) struct OneCluster {
    /// The kubeconfig's context to use, in place of its current one
    #[arg(long, value_name = "NAME")]
    context: Option<String>,

    #[command(flatten)]
    access: Access,
}

impl OneCluster {
    /// For a command that reads a cluster only if asked to.
    pub(crate) fn is_named(&self) -> bool {
        self.context.is_some() || self.access.kubeconfig.is_some()
    }

    pub(crate) async fn connect(&self) -> Result<Connection> {
        let contexts = self.access.contexts()?;
        let name = contexts.named(self.context.as_deref())?;
        contexts.connect(name).await.with_context(|| format!("cannot use the context {name:?}"))
    }
}

pub(crate) struct Contexts {
    kubeconfig: Kubeconfig,
    timeout: Duration,
}

impl Access {
    pub(crate) fn contexts(&self) -> Result<Contexts> {
        let read = self.kubeconfig.as_ref().map_or_else(Kubeconfig::read, Kubeconfig::read_from);
        let kubeconfig = read.map_err(|error| match error {
            // The parser's own message quotes the file, which holds credentials.
            KubeconfigError::Parse(error) => {
                let line = error.location().map(|place| format!(" at line {}", place.line())).unwrap_or_default();
                anyhow!("the kubeconfig is not valid{line}")
            }
            other => anyhow!("{other}"),
        })?;
        Ok(Contexts { kubeconfig, timeout: self.timeout })
    }
}

impl Contexts {
    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.kubeconfig.contexts.iter().map(|context| context.name.as_str())
    }

    /// The context called `name`, or else the current one.
    pub(crate) fn named<'a>(&'a self, name: Option<&'a str>) -> Result<&'a str> {
        match name.or(self.kubeconfig.current_context.as_deref()).filter(|name| !name.is_empty()) {
            Some(name) if self.all().any(|known| known == name) => Ok(name),
            Some(name) => bail!("the kubeconfig has no context {name:?}; `kubectl config get-contexts` lists them"),
            None => bail!("the kubeconfig has no current context; name one with --context"),
        }
    }

    pub(crate) async fn connect(&self, context: &str) -> Result<Connection, Failure> {
        let options = KubeConfigOptions { context: Some(context.to_owned()), ..KubeConfigOptions::default() };
        let config = Config::from_custom_kubeconfig(self.only(context), &options).await;
        let config = config.map_err(|error| Failure::Unreachable(error.to_string()))?;
        // This may run a credential plugin, which blocks.
        let client = tokio::time::timeout(self.timeout, tokio::task::spawn_blocking(|| Client::try_from(config))).await;
        match client {
            Ok(Ok(client)) => Ok(Connection::new(client?, self.timeout)),
            Ok(Err(_)) | Err(_) => Err(Failure::Unreachable("the credential plugin did not finish".to_owned())),
        }
    }

    /// One context's part of the kubeconfig, so that a thousand connections do not each copy all of it.
    fn only(&self, name: &str) -> Kubeconfig {
        let Kubeconfig { contexts, clusters, auth_infos, .. } = &self.kubeconfig;
        let named = contexts.iter().find(|context| context.name == name);
        let context = named.and_then(|named| named.context.clone()).unwrap_or_default();
        Kubeconfig {
            contexts: Vec::from_iter(named.cloned()),
            clusters: Vec::from_iter(clusters.iter().find(|cluster| cluster.name == context.cluster).cloned()),
            auth_infos: Vec::from_iter(
                auth_infos.iter().find(|user| Some(&user.name) == context.user.as_ref()).cloned(),
            ),
            ..Kubeconfig::default()
        }
    }
}
