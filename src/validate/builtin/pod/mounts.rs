//! A Pod's volumes, and how its containers use them.

use super::super::storage;
use crate::object::wording::{closest, quoted};
use crate::object::{Cause, Node};
use crate::validate::misfit::did_you_mean;
use crate::validate::names;
use crate::validate::rules::{Rules, Seen, count_given};

/// The names of volumes. The server forgets a volume that has a fault, and so refuses its mounts too.
#[derive(Default)]
pub(super) struct Volumes<'a> {
    sound: Seen<&'a str>,
    faulty: Seen<&'a str>,
    claimed: Seen<&'a str>,
}

pub(super) fn check_volumes<'a>(spec: Node<'a>, claims: Node<'a>, rules: &mut Rules<'_>) -> Volumes<'a> {
    let mut volumes = Volumes::default();
    let path = |index: usize| format!("{}.volumes[{index}]", spec.path());
    // The server puts a StatefulSet's claims first, in place of any volume of the same name.
    let templates: Seen<_> = claims.items().map(Node::name).collect();
    for (index, claim) in claims.items().enumerate() {
        let metadata = claim.metadata();
        rules.renamed(metadata, || path(index), |rules| rules.required(metadata.get("name"), names::dns_label));
        volumes.sound.insert(claim.name());
        volumes.claimed.insert(claim.name());
    }
    let own = spec.get("volumes").items().filter(|volume| !templates.contains(&volume.get("name").text()));
    for (index, volume) in own.enumerate() {
        let (name, before) = (volume.get("name"), rules.report.count());
        rules.renamed(
            volume,
            || path(claims.len() + index),
            |rules| {
                storage::check_pod_volume(volume, rules);
                rules.required(name, names::dns_label);
                if volumes.sound.contains(&name.text()) {
                    rules.duplicate(name, name.text());
                }
            },
        );
        if rules.report.count() == before { &mut volumes.sound } else { &mut volumes.faulty }.insert(name.text());
        if count_given(volume, "persistentVolumeClaim|ephemeral") > 0 {
            volumes.claimed.insert(name.text());
        }
    }
    volumes
}

pub(super) fn check(container: Node<'_>, volumes: &Volumes<'_>, rules: &mut Rules<'_>) {
    let (mounts, devices) = (container.get("volumeMounts"), container.get("volumeDevices"));
    let mut paths = Seen::default();
    for mount in mounts.items() {
        let path = mount.get("mountPath");
        check_reference(mount.get("name"), volumes, rules);
        if rules.require(path) && !paths.insert(path.text()) {
            rules.invalid(path, "is already used by another mount of this container");
        }
        if count_given(mount, "subPath|subPathExpr") > 1 {
            rules.invalid(mount.get("subPathExpr"), "cannot be used together with subPath");
        }
        rules.as_field(mount, mounts, "", |rules| check_options(mount, container, rules));
    }
    if !devices.is_empty() {
        check_devices(devices, mounts, volumes, rules);
    }
}

fn check_options(mount: Node<'_>, container: Node<'_>, rules: &mut Rules<'_>) {
    let (propagation, recursive) = (mount.get("mountPropagation"), mount.get("recursiveReadOnly"));
    rules.optional(mount.get("subPath"), names::relative_path);
    rules.optional(mount.get("subPathExpr"), names::relative_path);
    rules.choice(propagation, "None|HostToContainer|Bidirectional");
    if propagation.text() == "Bidirectional" && !container.at("securityContext.privileged").is_given() {
        rules.forbidden(propagation, "can be Bidirectional only in a privileged container");
    }
    rules.choice(recursive, "Disabled|IfPossible|Enabled");
    if recursive.is_one_of("IfPossible|Enabled")
        && !(mount.get("readOnly").is_given() && propagation.is_one_of("|None"))
    {
        rules.forbidden(recursive, "needs readOnly: true, and no mountPropagation");
    }
}

fn check_devices(devices: Node<'_>, mounts: Node<'_>, volumes: &Volumes<'_>, rules: &mut Rules<'_>) {
    for (device_key, mount_key) in [("name", "name"), ("devicePath", "mountPath")] {
        let mounted: Seen<_> = mounts.items().map(|mount| mount.get(mount_key).text()).collect();
        let mut attached = Seen::default();
        for field in devices.items().map(|device| device.get(device_key)) {
            if rules.require(field) && (!attached.insert(field.text()) || mounted.contains(&field.text())) {
                rules.invalid(field, "is already used by another device or mount of this container");
            }
        }
        for field in mounts.items().map(|mount| mount.get(mount_key)).filter(|it| attached.contains(&it.text())) {
            rules.invalid(field, "is also used in volumeDevices");
        }
    }
    for device in devices.items() {
        let name = device.get("name");
        check_reference(name, volumes, rules);
        rules.optional(device.get("devicePath"), names::no_backsteps);
        if volumes.sound.contains(&name.text()) && !volumes.claimed.contains(&name.text()) {
            rules.invalid(name, "must name a persistentVolumeClaim or ephemeral volume");
        }
    }
}

fn check_reference(name: Node<'_>, volumes: &Volumes<'_>, rules: &mut Rules<'_>) {
    if !rules.require(name) || volumes.sound.contains(&name.text()) {
        return;
    }
    let shown = quoted(name.text());
    if volumes.faulty.contains(&name.text()) {
        rules
            .reject(
                name,
                Cause::NotFound,
                "not-found",
                format!("the volume {shown} cannot be used while it is invalid"),
            )
            .help("this goes away when the volume is fixed");
    } else {
        let help = closest(name.text(), volumes.sound.first_few().copied()).map(did_you_mean);
        rules
            .reject(name, Cause::NotFound, "not-found", format!("there is no volume named {shown}"))
            .help(help.unwrap_or_else(|| "add it to the Pod's volumes".to_owned()));
    }
}
