//! A real etcd, kube-apiserver and kube-controller-manager on loopback. There is no kubelet, so a Pod's status is
//! whatever a test writes.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::{Program, installed, run_with_input, stdout_of};

/// The Kubernetes programs.
pub(crate) struct Kubernetes {
    folder: PathBuf,
}

impl Kubernetes {
    /// None if they are not installed, in which case the test is skipped; in CI that is a failure.
    pub(crate) fn find() -> Option<Self> {
        Some(Self { folder: installed("KUBEBUILDER_ASSETS")? })
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.folder.join(program));
        command.env_clear();
        command
    }

    /// Starts a control plane. `controllers` is kube-controller-manager's `--controllers`; empty for none.
    pub(crate) fn start(&self, controllers: &str) -> ControlPlane {
        self.start_without("ServiceAccount", controllers)
    }

    /// The same, with these admission plugins off.
    pub(crate) fn start_without(&self, admission: &str, controllers: &str) -> ControlPlane {
        let [port, etcd, peer] = free_ports();
        let folder = tempfile::tempdir().unwrap();
        let mut plane =
            ControlPlane { programs: Self { folder: self.folder.clone() }, port, running: Vec::new(), folder };
        plane.write_credentials();
        plane.spawn(
            "etcd",
            &format!(
                "--data-dir=etcd --unsafe-no-fsync --listen-client-urls=http://127.0.0.1:{etcd} \
                 --advertise-client-urls=http://127.0.0.1:{etcd} --listen-peer-urls=http://127.0.0.1:{peer}"
            ),
        );
        // The service range is inside 127/8, so that a webhook or APIService can only ever dial this machine.
        plane.spawn(
            "kube-apiserver",
            &format!(
                "--etcd-servers=http://127.0.0.1:{etcd} --cert-dir=certs --secure-port={port} --bind-address=127.0.0.1 \
                 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=127.77.0.0/16 \
                 --authorization-mode=RBAC --token-auth-file=tokens.csv --disable-admission-plugins={admission} \
                 --service-account-issuer=https://localhost --service-account-key-file=accounts.pub \
                 --service-account-signing-key-file=accounts.key"
            ),
        );
        // Without the certificate, kubectl would fall back to its default server.
        eventually("the API server's certificate", || plane.path("certs/apiserver.crt").exists().then_some(()));
        eventually("the API server", || plane.try_kubectl("get --raw /readyz", "").ok());
        eventually("the default namespace", || plane.try_kubectl("get namespace default", "").ok());
        if !controllers.is_empty() {
            let flags =
                format!("--kubeconfig=kubeconfig --controllers={controllers} --leader-elect=false --secure-port=0");
            plane.spawn("kube-controller-manager", &flags);
        }
        plane
    }
}

pub(crate) struct ControlPlane {
    programs: Kubernetes,
    port: u16,
    running: Vec<Child>,
    folder: TempDir,
}

impl ControlPlane {
    /// Runs kubectl as an administrator. `words` are separated by spaces.
    pub(crate) fn kubectl(&self, words: &str, input: &str) -> String {
        stdout_of(&mut self.kubectl_command(words), input)
    }

    pub(crate) fn try_kubectl(&self, words: &str, input: &str) -> Result<String, String> {
        let output = run_with_input(&mut self.kubectl_command(words), input.as_bytes());
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    pub(crate) fn get(&self, words: &str) -> Json {
        serde_json::from_str(&self.kubectl(&format!("get -ojson {words}"), "")).unwrap()
    }

    /// The program, pointed at this control plane as an administrator.
    pub(crate) fn program(&self, words: &str) -> Program {
        Program::new(words).arg("--kubeconfig").arg(self.path("kubeconfig"))
    }

    /// The same, as a user who has only the rights that a test grants.
    pub(crate) fn program_as(&self, user: &str, words: &str) -> Program {
        let mut kubeconfig = Self::kubeconfig(&[("local", self)]);
        kubeconfig["users"][0]["user"]["as"] = json!(user);
        fs::write(self.path(user), kubeconfig.to_string()).unwrap();
        Program::new(words).arg("--kubeconfig").arg(self.path(user))
    }

    /// Runs a command that a user would paste into a shell.
    pub(crate) fn shell(&self, command: &str) {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", command]).env_clear().env("PATH", &self.programs.folder).env("HOME", self.folder.path());
        stdout_of(shell.env("KUBECONFIG", self.path("kubeconfig")), "");
    }

    /// A kubeconfig with one context for each named control plane.
    pub(crate) fn kubeconfig(planes: &[(&str, &Self)]) -> Json {
        let each = |entry: &dyn Fn(&str, &Self) -> Json| {
            Json::from_iter(planes.iter().map(|(name, plane)| entry(name, plane)))
        };
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": planes[0].0,
            "clusters": each(&|name, plane| json!({"name": name, "cluster": {
                "server": format!("https://127.0.0.1:{}", plane.port),
                "certificate-authority": plane.path("certs/apiserver.crt"),
            }})),
            "users": each(&|name, plane| json!({"name": name, "user": {"token": plane.token()}})),
            "contexts": each(&|name, _| json!({"name": name, "context": {"cluster": name, "user": name}})),
        })
    }

    pub(crate) fn stop(&mut self) {
        for mut child in self.running.drain(..).rev() {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The folder's name is random, and good enough for a server that lives for seconds on loopback.
    fn token(&self) -> String {
        format!("token{}", self.folder.path().file_name().unwrap().display())
    }

    fn write_credentials(&self) {
        let key = rcgen::KeyPair::generate().unwrap();
        fs::write(self.path("accounts.key"), key.serialize_pem()).unwrap();
        fs::write(self.path("accounts.pub"), key.public_key_pem()).unwrap();
        fs::write(self.path("tokens.csv"), format!("{},admin,admin,system:masters\n", self.token())).unwrap();
        fs::write(self.path("kubeconfig"), Self::kubeconfig(&[("local", self)]).to_string()).unwrap();
    }

    fn spawn(&mut self, program: &str, flags: &str) {
        let log = fs::File::create(self.path(&format!("{program}.log"))).unwrap();
        let mut command = self.programs.command(program);
        command
            .args(flags.split(' '))
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log);
        self.running.push(command.spawn().unwrap_or_else(|error| panic!("cannot start {program}: {error}")));
    }

    fn kubectl_command(&self, words: &str) -> Command {
        let mut kubectl = self.programs.command("kubectl");
        kubectl
            .args(["--kubeconfig=kubeconfig", "--cache-dir=cache"])
            .args(words.split(' '))
            .current_dir(self.folder.path());
        kubectl
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        self.stop();
        if thread::panicking() {
            let log = fs::read_to_string(self.path("kube-apiserver.log")).unwrap_or_default();
            log.lines().rev().take(5).for_each(|line| eprintln!("kube-apiserver: {line}"));
        }
    }
}

/// Ports below the range that the system hands to outgoing connections, so that none is taken before its server starts.
fn free_ports<const COUNT: usize>() -> [u16; COUNT] {
    use std::sync::atomic::{AtomicU32, Ordering};
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let candidate = || (10_000 + (std::process::id() * 100 + TRIED.fetch_add(1, Ordering::Relaxed)) % 16_000) as u16;
    std::array::from_fn(|_| {
        std::iter::repeat_with(candidate).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
    })
}

/// Polls until `probe` gives something. The limit only keeps a failure from hanging.
pub(crate) fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(300));
    }
}
