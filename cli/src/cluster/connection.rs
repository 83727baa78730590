//! Requests to one API server, none of which can hang.

use std::error::Error;
use std::time::Duration;

use http::header::{ACCEPT, CONTENT_TYPE};
use http::request::Builder;
use kube::Client;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::discovery::escape;

/// Why a request gave nothing.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Failure {
    /// The server did not answer.
    #[error("{0}")]
    Unreachable(String),
    /// The server said no.
    #[error("{message}")]
    Refused { code: u16, message: String },
}

impl Failure {
    pub(crate) fn timed_out(after: Duration) -> Self {
        Self::Unreachable(format!("no answer in {}", humantime::format_duration(after)))
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        let causes = || std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        match &error {
            kube::Error::Api(status) if status.code == 401 => Self::Refused {
                code: 401,
                message: "the server refuses these credentials, which may have expired".to_owned(),
            },
            kube::Error::Api(status) => Self::Refused { code: status.code, message: status.message.clone() },
            // A plugin's error holds its command line, environment and output, any of which may be secret.
            _ if causes().any(|cause| cause.is::<kube::client::AuthError>()) => {
                Self::Unreachable("cannot get credentials; run kubectl with this context to see why".to_owned())
            }
            _ => Self::Unreachable(causes().last().map(ToString::to_string).unwrap_or_default()),
        }
    }
}

/// How much of each object a list brings.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    Whole,
    /// The whole of objects that may each be a megabyte.
    Bulky,
    Metadata,
}

#[derive(Deserialize)]
struct Page {
    items: Option<Vec<Value>>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Clone)]
pub(crate) struct Connection {
    client: Client,
    timeout: Duration,
}

impl Connection {
    pub(super) fn new(client: Client, timeout: Duration) -> Self {
        Self { client, timeout }
    }

    /// The context's namespace.
    pub(crate) fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    /// None if there is no such object.
    pub(crate) async fn get(&self, path: &str) -> Result<Option<Value>, Failure> {
        match self.get_as(path, "application/json").await {
            Err(Failure::Refused { code: 404, .. }) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Every object of a collection, a page at a time. `labels` is a label selector, or empty.
    pub(super) async fn list(&self, path: &str, labels: &str, detail: Detail) -> Result<Vec<Value>, Failure> {
        let (accept, page_size) = match detail {
            Detail::Whole => ("application/json", 500),
            Detail::Bulky => ("application/json", 25),
            Detail::Metadata => ("application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1", 500),
        };
        let (mut objects, mut token) = (Vec::new(), String::new());
        loop {
            let query = format!("limit={page_size}&labelSelector={}&continue={}", escape(labels), escape(&token));
            let page: Page = self.get_as(&format!("{path}?{query}"), accept).await?;
            objects.extend(page.items.into_iter().flatten().filter(Value::is_object));
            match page.metadata["continue"].as_str().unwrap_or_default() {
                "" => return Ok(objects),
                next if next == token => return Err(Failure::Unreachable("the server repeats one page".to_owned())),
                next => next.clone_into(&mut token),
            }
        }
    }

    /// Every CustomResourceDefinition.
    pub(crate) async fn definitions(&self) -> Result<Vec<Value>, Failure> {
        self.list("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "", Detail::Bulky).await
    }

    /// Deletes the object only if it is still the one with this UID. If it is gone or replaced, there is nothing to do.
    pub(crate) async fn delete(&self, path: &str, uid: &str) -> Result<(), Failure> {
        let options = json!({"propagationPolicy": "Background", "preconditions": {"uid": uid}});
        let request = http::Request::delete(path).header(CONTENT_TYPE, "application/json");
        match self.send::<serde::de::IgnoredAny>(request, options.to_string().into_bytes()).await {
            Ok(_) | Err(Failure::Refused { code: 404 | 409, .. }) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    pub(super) async fn get_as<T: DeserializeOwned>(&self, path: &str, accept: &str) -> Result<T, Failure> {
        self.send(http::Request::get(path).header(ACCEPT, accept), Vec::new()).await
    }

    async fn send<T: DeserializeOwned>(&self, request: Builder, body: Vec<u8>) -> Result<T, Failure> {
        let request = request.body(body).map_err(kube::Error::HttpError)?;
        let answer = tokio::time::timeout(self.timeout, self.client.request_text(request)).await;
        let text = answer.map_err(|_| Failure::timed_out(self.timeout))??;
        serde_json::from_str(&text)
            .map_err(|_| Failure::Unreachable("the answer is not what an API server gives".to_owned()))
    }
}
