//! Security contexts, and what the operating system and host namespaces rule out.

use super::{INT32, all_containers};
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::Rules;

const LINUX_ONLY: &str = "appArmorProfile|seLinuxOptions|seccompProfile|fsGroup|fsGroupChangePolicy|sysctls|runAsUser|\
                          runAsGroup|supplementalGroups|supplementalGroupsPolicy|seLinuxChangePolicy|capabilities|\
                          readOnlyRootFilesystem|privileged|allowPrivilegeEscalation|procMount";

pub(super) fn check_pod(spec: Node<'_>, rules: &mut Rules<'_>) {
    let (context, os) = (spec.get("securityContext"), spec.get("os"));
    check_shared(context, spec, rules);
    context.get("supplementalGroups").items().for_each(|group| rules.range(group, 0..=INT32));
    rules.choice(context.get("fsGroupChangePolicy"), "OnRootMismatch|Always");
    rules.choice(context.get("supplementalGroupsPolicy"), "Merge|Strict");
    rules.choice(context.get("seLinuxChangePolicy"), "Recursive");
    check_sysctls(context.get("sysctls"), spec, rules);
    let sharing = spec.get("shareProcessNamespace");
    if sharing.is_given() && spec.get("hostPID").is_given() {
        rules.invalid(sharing, "cannot be used together with hostPID").under(context, ".shareProcessNamespace");
    }
    let host_namespaces = || ["hostNetwork", "hostPID", "hostIPC"].map(|key| spec.get(key)).into_iter();
    if spec.get("hostUsers").bool() == Some(false) {
        for flag in host_namespaces().filter(|flag| flag.is_given()) {
            let server_key = flag.key().replace("hostPID", "HostPID").replace("hostIPC", "HostIPC");
            rules.forbidden(flag, "cannot be used with hostUsers: false").under(spec, &format!(".{server_key}"));
        }
        for container in all_containers(spec) {
            rules.exclude(container, "volumeDevices", Cause::Forbidden, "cannot be used with hostUsers: false");
        }
    }
    if os.is_set() {
        let name = os.get("name");
        let blamed = if name.is_given() { os } else { name };
        rules.as_field(name, blamed, "", |rules| rules.required_choice(name, "linux|windows"));
    }
    if os.get("name").text() == "windows" {
        rules.exclude(spec, "hostUsers|shareProcessNamespace|resources", Cause::Forbidden, "is not for a Windows Pod");
        for flag in host_namespaces().skip(1).filter(|flag| flag.is_given()) {
            rules.forbidden(flag, "is not for a Windows Pod");
        }
    }
    check_host_process(spec, rules);
}

pub(super) fn check_container(context: Node<'_>, spec: Node<'_>, rules: &mut Rules<'_>) {
    check_shared(context, spec, rules);
    let mount = context.get("procMount");
    rules.choice(mount, "Default|Unmasked");
    if mount.text() == "Unmasked" && spec.get("hostUsers").bool() != Some(false) {
        rules.invalid(mount, "can be Unmasked only with hostUsers: false");
    }
    if context.get("allowPrivilegeEscalation").bool() == Some(false)
        && (context.get("privileged").is_given() || context.at("capabilities.add").has_item("CAP_SYS_ADMIN"))
    {
        rules.invalid(context, "cannot refuse privilege escalation while it is privileged or adds CAP_SYS_ADMIN");
    }
}

/// The fields that Pods and containers have in common.
fn check_shared(context: Node<'_>, spec: Node<'_>, rules: &mut Rules<'_>) {
    if context.is_empty() {
        return;
    }
    for member in context.members() {
        match member.key() {
            "runAsUser" | "runAsGroup" | "fsGroup" => rules.range(member, 0..=INT32),
            "seccompProfile" | "appArmorProfile" => check_profile(member, rules),
            "windowsOptions" => check_windows(member, rules),
            _ => {}
        }
    }
    match spec.get("os").get("name").text() {
        "windows" => rules.exclude(context, LINUX_ONLY, Cause::Forbidden, "is not for a Windows Pod"),
        "linux" => rules.exclude(context, "windowsOptions", Cause::Forbidden, "is not for a Linux Pod"),
        _ => {}
    }
}

fn check_profile(profile: Node<'_>, rules: &mut Rules<'_>) {
    let (kind, local) = (profile.get("type"), profile.get("localhostProfile"));
    rules.required_choice(kind, "Localhost|RuntimeDefault|Unconfined");
    if kind.text() != "Localhost" {
        if local.is_set() {
            rules.invalid(local, "needs type: Localhost");
        }
    } else if profile.key() == "seccompProfile" && local.is_set() {
        rules.syntax(local, names::relative_path);
    } else if rules.require(local) {
        rules.syntax(local, |name| names::require(name.trim() == name, "cannot start or end with a space"));
        rules.at_most(local, 4095);
    }
}

fn check_windows(options: Node<'_>, rules: &mut Rules<'_>) {
    rules.if_set(options.get("gmsaCredentialSpecName"), names::dns_subdomain);
    let credentials = options.get("gmsaCredentialSpec");
    if credentials.str().is_some_and(|text| text.is_empty() || text.len() > 64 << 10) {
        rules.invalid(credentials, "must be from 1 byte to 64 KiB long");
    }
    rules.if_set(options.get("runAsUserName"), |name| {
        let (domain, user) = name.split_once('\\').unwrap_or(("", name));
        names::at_most(domain, 255)?;
        names::at_most(user, 104)?;
        let is_plain = |letter: char| !letter.is_ascii_control() && !r#""/\:;|=,+*?<>@[]"#.contains(letter);
        let is_domain = !domain.starts_with('.')
            && !domain.contains(|it: char| it.is_ascii_control() || r#"/:*?"<>|"#.contains(it));
        let is_user = user.chars().all(is_plain) && !user.trim_matches(['.', ' ']).is_empty();
        names::require(is_domain && is_user, "must be a Windows USER or DOMAIN\\USER")
    });
}

fn check_host_process(spec: Node<'_>, rules: &mut Rules<'_>) {
    fn flag(owner: Node<'_>) -> Node<'_> {
        owner.get("securityContext").get("windowsOptions").get("hostProcess")
    }
    let (of_pod, mut counts) = (flag(spec).bool(), (0, 0));
    for own in all_containers(spec).map(flag) {
        if own.bool().zip(of_pod).is_some_and(|(own, of_pod)| own != of_pod) {
            rules.invalid(own, "must be the same as the Pod's");
        }
        counts = (counts.0 + usize::from(own.bool().or(of_pod) == Some(true)), counts.1 + 1);
    }
    if counts.0 > 0 && counts.0 < counts.1 {
        rules.invalid(spec, "cannot mix hostProcess containers with others");
    }
    if counts.0 > 0 && !spec.get("hostNetwork").is_given() {
        rules.invalid(spec.get("hostNetwork"), "must be true for hostProcess containers");
    }
}

fn check_sysctls(sysctls: Node<'_>, spec: Node<'_>, rules: &mut Rules<'_>) {
    rules.unique(sysctls.items().map(|sysctl| sysctl.get("name")));
    for name in sysctls.items().map(|sysctl| sysctl.get("name")) {
        rules.required(name, |name| {
            names::at_most(name, 253)?;
            let is_part =
                |part: &str| !part.is_empty() && part.trim_matches(['-', '_']) == part && names::is_made_of(part, "-_");
            let is_lower = !name.contains(|letter: char| letter.is_ascii_uppercase());
            names::require(is_lower && name.split(['.', '/']).all(is_part), "must be a name such as net.core.somaxconn")
        });
        let dotted = name.text().replace('/', ".");
        let is_ipc = dotted.starts_with("fs.mqueue.")
            || dotted
                .strip_prefix("kernel.")
                .is_some_and(|rest| ["sem", "shm", "msg"].iter().any(|it| rest.starts_with(it)));
        if dotted.starts_with("net.") && spec.get("hostNetwork").is_given() || is_ipc && spec.get("hostIPC").is_given()
        {
            rules.invalid(name, "cannot be set in a namespace that is shared with the host");
        }
    }
}
