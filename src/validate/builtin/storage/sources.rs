//! The kinds of storage that both a Pod's volume and a PersistentVolume can name.

use crate::object::wording::quoted;
use crate::object::{Cause, Node};
use crate::validate::names;
use crate::validate::rules::{Rules, count_given};

/// Sources in the order in which the server looks, which decides the one that it blames when there are two.
pub(super) const OF_PODS: &str = "emptyDir|hostPath|gitRepo|gcePersistentDisk|awsElasticBlockStore|secret|nfs|iscsi|\
                                  glusterfs|flocker|persistentVolumeClaim|rbd|cinder|cephfs|quobyte|downwardAPI|fc|\
                                  flexVolume|configMap|azureFile|vsphereVolume|photonPersistentDisk|portworxVolume|\
                                  azureDisk|storageos|projected|scaleIO|csi|ephemeral";
pub(super) const OF_VOLUMES: &str = "hostPath|gcePersistentDisk|awsElasticBlockStore|glusterfs|flocker|nfs|rbd|quobyte|\
                                     cephfs|iscsi|cinder|fc|flexVolume|azureFile|vsphereVolume|photonPersistentDisk|\
                                     portworxVolume|azureDisk|scaleIO|local|storageos|csi";

fn required_fields(source: &str) -> Option<&'static str> {
    Some(match source {
        "hostPath" | "local" => "path",
        "gitRepo" => "repository",
        "gcePersistentDisk" => "pdName",
        "awsElasticBlockStore" | "cinder" | "portworxVolume" => "volumeID",
        "secret" => "secretName",
        "nfs" => "server|path",
        "iscsi" => "targetPortal|iqn",
        "glusterfs" => "endpoints|path",
        "persistentVolumeClaim" => "claimName",
        "rbd" => "monitors|image",
        "cephfs" => "monitors",
        "quobyte" => "registry|volume",
        "flexVolume" | "csi" => "driver",
        "configMap" => "name",
        "azureFile" => "secretName|shareName",
        "vsphereVolume" => "volumePath",
        "photonPersistentDisk" => "pdID",
        "azureDisk" => "diskName|diskURI",
        "storageos" => "volumeName",
        "scaleIO" => "gateway|system|volumeName",
        "ephemeral" => "volumeClaimTemplate",
        _ => return None,
    })
}

/// Checks that `owner` has one of the sources in `order`, and runs the shared rules and then `more` on it.
pub(super) fn check(owner: Node<'_>, order: &str, more: fn(Node<'_>, &mut Rules<'_>), rules: &mut Rules<'_>) {
    let mut first = None;
    for source in order.split('|').map(|key| owner.get(key)).filter(|source| source.is_set()) {
        let key = *first.get_or_insert(source.key());
        // The server forgets to count a PersistentVolume's flexVolume against an earlier source.
        if key != source.key() && (source.key(), order) != ("flexVolume", OF_VOLUMES) {
            let suffix = format!(".{}", source.key().replace("cephfs", "cephFS").replace("downwardAPI", "downwarAPI"));
            rules.forbidden(source, &format!("cannot be used together with {key}")).under(owner, &suffix);
            continue;
        }
        let path = || source.path().replace("gcePersistentDisk", "persistentDisk");
        rules.renamed(source, path, |rules| {
            required_fields(source.key()).into_iter().for_each(|keys| rules.require_all(source, keys));
            check_shared(source, rules);
            more(source, rules);
        });
    }
    if first.is_none() {
        rules.missing(owner, "needs a source of storage, such as csi, nfs or hostPath");
    }
}

fn check_shared(source: Node<'_>, rules: &mut Rules<'_>) {
    let path = source.get("path");
    match source.key() {
        "hostPath" | "local" => {
            rules.optional(path, names::no_backsteps);
            rules.choice(
                source.get("type"),
                "|DirectoryOrCreate|Directory|FileOrCreate|File|Socket|CharDevice|BlockDevice",
            );
        }
        "nfs" => rules.optional(path, |path| names::require(path.starts_with('/'), "must be an absolute path")),
        "gcePersistentDisk" | "awsElasticBlockStore" => rules.range(source.get("partition"), 0..=255),
        "iscsi" => check_iscsi(source, rules),
        "fc" => check_fibre_channel(source, rules),
        "flocker" => {
            rules.union(source, "datasetName|datasetUUID", Cause::Required);
            rules.optional(source.get("datasetName"), |name| names::require(!name.contains('/'), "cannot contain '/'"));
        }
        "quobyte" => rules.optional(source.get("registry"), |registry| {
            names::require(
                registry.split(',').all(|pair| pair.contains(':')),
                "must be HOST:PORT pairs, with commas between",
            )
        }),
        "flexVolume" => {
            for option in source.get("options").members() {
                let domain = format!(".{}", option.key().split('/').next().unwrap_or_default().to_lowercase());
                if domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io") {
                    rules.as_key(option, |rules| _ = rules.invalid(option, "is in a domain that Kubernetes reserves"));
                }
            }
        }
        "azureDisk" => check_azure_disk(source, rules),
        "storageos" => {
            rules.optional(source.get("volumeName"), names::dns_label);
            rules.optional(source.get("volumeNamespace"), names::dns_label);
            rules.require_all(source.get("secretRef"), "name");
        }
        "cinder" => rules.require_all(source.get("secretRef"), "name"),
        "csi" => rules.optional(source.get("driver"), names::driver_name),
        _ => {}
    }
}

fn check_iscsi(source: Node<'_>, rules: &mut Rules<'_>) {
    let is_name = |name: &str| match name.split_at_checked(4).unwrap_or_default() {
        ("iqn.", rest) => rest.split_once(':').is_some_and(|(authority, unique)| {
            let (date, domain) = authority.split_once('.').unwrap_or_default();
            date.len() == 7 && names::is_made_of(domain, "-.") && !unique.is_empty()
        }),
        ("eui.", rest) => rest.len() == 16 && names::is_made_of(rest, ""),
        ("naa.", rest) => rest.len() == 32 && names::is_made_of(rest, ""),
        _ => false,
    };
    for (key, suffix) in [("iqn", ".iqn"), ("initiatorName", ".initiatorname")] {
        let name = source.get(key);
        if (name.is_given() || name.is_set() && key != "iqn") && !is_name(name.text()) {
            let predicate =
                format!("must be an iSCSI name such as iqn.2001-04.com.example:disk, not {}", quoted(name.text()));
            rules.invalid(name, &predicate).under(source, suffix);
        }
    }
    rules.range(source.get("lun"), 0..=255);
    if count_given(source, "chapAuthDiscovery|chapAuthSession") > 0 {
        rules.require(source.get("secretRef"));
    }
}

fn check_fibre_channel(source: Node<'_>, rules: &mut Rules<'_>) {
    let (targets, lun) = (source.get("targetWWNs"), source.get("lun"));
    rules.as_field(source, source, ".targetWWNs", |rules| rules.union(source, "targetWWNs|wwids", Cause::Required));
    if targets.is_given() {
        rules.range(lun, 0..=255);
        if !lun.is_set() {
            rules.missing(lun, "is required with targetWWNs");
        }
    }
}

fn check_azure_disk(source: Node<'_>, rules: &mut Rules<'_>) {
    let (kind, uri) = (source.get("kind"), source.get("diskURI"));
    rules.choice(source.get("cachingMode"), "None|ReadOnly|ReadWrite");
    rules.choice(kind, "Shared|Dedicated|Managed");
    let start = if kind.text() == "Managed" { "/subscriptions/" } else { "https://" };
    if !uri.text().starts_with(start) {
        rules.refuse(uri, Cause::NotSupported, &format!("must start with {start} for this kind of disk"));
    }
}
