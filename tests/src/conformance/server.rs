//! Asks a real API server, with strict validation, as `kubectl create` and `replace` do.

use std::collections::BTreeMap;

use http::{Method, Request};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde_json::Value as Json;
use tokio::runtime::Runtime;

use crate::support::{ControlPlane, eventually};

pub(super) struct Server {
    runtime: Runtime,
    client: Client,
    /// Each API version's list of resources.
    discovered: BTreeMap<String, Json>,
}

impl Server {
    pub(super) fn new(plane: &ControlPlane) -> Self {
        let runtime = Runtime::new().unwrap();
        let kubeconfig = Kubeconfig::from_yaml(&ControlPlane::kubeconfig(&[("local", plane)]).to_string()).unwrap();
        let client = runtime.block_on(async {
            Client::try_from(Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await.unwrap())
                .unwrap()
        });
        Self { runtime, client, discovered: BTreeMap::new() }
    }

    /// Creates the object for real, and returns it as stored; none if the server will not have it.
    pub(super) fn store(&mut self, object: &Json) -> Option<Json> {
        let collection = self.collection(object)?;
        let created = self.send(Method::POST, &format!("{collection}?fieldValidation=Strict"), object);
        let created = created.inspect_err(|(_, refusal)| println!("left out: {refusal:.200}")).ok()?;
        if object["kind"] != "CustomResourceDefinition" {
            return Some(created);
        }
        let path = format!("{collection}/{}", created["metadata"]["name"].as_str()?);
        let is_established = |crd: &Json| {
            let mut conditions = crd["status"]["conditions"].as_array().into_iter().flatten();
            conditions.any(|condition| condition["type"] == "Established" && condition["status"] == "True")
        };
        Some(eventually("a CRD", || self.send(Method::GET, &path, &Json::Null).ok().filter(is_established)))
    }

    /// The refusal, if there is one. None where the answer is about the cluster's state, not the object.
    pub(super) fn ask(&mut self, object: &Json, is_update: bool) -> Option<Option<String>> {
        const QUERY: &str = "dryRun=All&fieldValidation=Strict";
        let collection = self.collection(object)?;
        let answer = match object["metadata"]["name"].as_str().filter(|_| is_update) {
            Some(name) => self.send(Method::PUT, &format!("{collection}/{name}?{QUERY}"), object),
            None => self.send(Method::POST, &format!("{collection}?{QUERY}"), object),
        };
        match answer {
            Ok(_) => Some(None),
            // Validation comes before the name is found to be taken.
            Err((409, _)) if !is_update => Some(None),
            Err((400 | 422, refusal)) if !refusal.contains("allocate") && !refusal.contains("on this cluster") => {
                Some(Some(refusal))
            }
            Err(_) => None,
        }
    }

    fn collection(&mut self, object: &Json) -> Option<String> {
        let api_version = object["apiVersion"].as_str()?;
        let api = format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" });
        let find = |list: &Json| {
            let is_it =
                |resource: &&Json| resource["kind"] == object["kind"] && !resource["name"].to_string().contains('/');
            list["resources"].as_array()?.iter().find(is_it).cloned()
        };
        if self.discovered.get(&api).and_then(find).is_none() {
            self.discovered.insert(api.clone(), self.send(Method::GET, &api, &Json::Null).ok()?);
        }
        let resource = find(&self.discovered[&api])?;
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
        let scope = if resource["namespaced"] == true { format!("/namespaces/{namespace}") } else { String::new() };
        Some(format!("{api}{scope}/{}", resource["name"].as_str()?))
    }

    fn send(&self, method: Method, path: &str, body: &Json) -> Result<Json, (u16, String)> {
        let body = if body.is_null() { Vec::new() } else { body.to_string().into_bytes() };
        let request = Request::builder().method(method).uri(path).header("Content-Type", "application/json").body(body);
        self.runtime.block_on(self.client.request(request.map_err(|error| (0, error.to_string()))?)).map_err(|error| {
            match error {
                kube::Error::Api(status) => (status.code, status.message),
                other => (0, other.to_string()),
            }
        })
    }
}
