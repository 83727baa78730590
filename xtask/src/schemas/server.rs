//! A throw-away API server on loopback, to ask for its schemas.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::conda;
use crate::process::Run;

pub(super) struct Server {
    programs: PathBuf,
    port: u16,
    running: Vec<Child>,
    folder: TempDir,
}

impl Server {
    pub(super) fn start(release: &str) -> Result<Self> {
        let (server, client) = (format!("kubernetes-server={release}"), format!("kubernetes-client={release}"));
        let programs = conda::provide(&format!("kubernetes-{release}"), &[&server, &client, "etcd", "openssl"])?
            .context("the API servers come from conda-forge; install micromamba")?;
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0"));
        let [port, etcd, peer] = listeners.map(|listener| anyhow::Ok(listener?.local_addr()?.port()));
        let (port, etcd, peer) = (port?, etcd?, peer?);
        let mut server = Self { programs, port, running: Vec::new(), folder: tempfile::tempdir()? };
        server.command("openssl genrsa -out accounts.key 2048").run()?;
        // An authenticated user with no role may read discovery and OpenAPI, and nothing else.
        fs::write(server.folder.path().join("tokens.csv"), "reader,reader,reader\n")?;
        server.spawn(&format!(
            "etcd --listen-client-urls=http://127.0.0.1:{etcd} --advertise-client-urls=http://127.0.0.1:{etcd} \
             --listen-peer-urls=http://127.0.0.1:{peer} --unsafe-no-fsync"
        ))?;
        server.spawn(&format!(
            "kube-apiserver --secure-port={port} --etcd-servers=http://127.0.0.1:{etcd} --authorization-mode=RBAC \
             --token-auth-file=tokens.csv --service-account-key-file=accounts.key --cert-dir=certs \
             --service-account-signing-key-file=accounts.key --service-account-issuer=https://localhost \
             --service-cluster-ip-range=127.77.0.0/16 --endpoint-reconciler-type=none \
             --advertise-address=127.0.0.1 --bind-address=127.0.0.1"
        ))?;
        for _ in 0..120 {
            if server.fetch("/readyz").is_ok() {
                return Ok(server);
            }
            thread::sleep(Duration::from_secs(1));
        }
        bail!("kube-apiserver {release} did not become ready")
    }

    pub(super) fn get(&self, path: &str) -> Result<Json> {
        Ok(serde_json::from_slice(&self.fetch(path)?)?)
    }

    fn fetch(&self, path: &str) -> Result<Vec<u8>> {
        let words = format!(
            "kubectl --server=https://127.0.0.1:{} --certificate-authority=certs/apiserver.crt --token=reader \
             get --raw {path}",
            self.port
        );
        let output = self.command(&words).output()?;
        ensure!(output.status.success(), "cannot get {path}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    }

    fn spawn(&mut self, words: &str) -> Result<()> {
        let child = self.command(words).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        self.running.push(child);
        Ok(())
    }

    /// Without the user's environment, so that kubectl cannot find a real cluster.
    fn command(&self, words: &str) -> Command {
        let mut words = words.split(' ');
        let mut command = Command::new(self.programs.join(words.next().unwrap_or_default()));
        command.args(words).env_clear().env("HOME", self.folder.path()).current_dir(self.folder.path());
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for child in self.running.iter_mut().rev() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
