//! Any mix of members, each in a state that its controller could report.

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

/// A kind's `spec`, and statuses of its members. The first status is Healthy. A condition is written short, as
/// `Type=Status` or `Type=Status=Reason`.
const KINDS: &str = include_str!("kinds.yaml");

#[derive(Debug, Clone)]
struct Case {
    template: Json,
    members: Vec<Json>,
}

fn spelled_out(status: &Json) -> Json {
    let mut status = status.clone();
    for condition in status.get_mut("conditions").and_then(Json::as_array_mut).into_iter().flatten() {
        let parts = ["type", "status", "reason"].into_iter().zip(condition.as_str().unwrap().split('='));
        *condition = parts.collect();
    }
    status
}

/// Each kind as a template with its statuses.
fn kinds(list: &str) -> Vec<Case> {
    let kinds = yaml(KINDS)[list].take();
    let case = |kind: &Json| {
        let (api_version, name) = kind["kind"].as_str().unwrap().rsplit_once('/').unwrap();
        let members = kind["statuses"].as_array().unwrap().iter().map(spelled_out).collect();
        Case { template: object(api_version, name, &kind["spec"].to_string()), members }
    };
    kinds.as_array().unwrap().iter().map(case).collect()
}

fn every_kind() -> Vec<Case> {
    [kinds("expressive"), kinds("others")].concat()
}

/// The template's stored status is the fold of an earlier mix of members, at this generation or the one before.
fn cases(kinds: Vec<Case>) -> impl Strategy<Value = Case> {
    let mix = || prop::collection::vec((any::<Index>(), 0..12), 0..5);
    (prop::sample::select(kinds), 1..4_i32, any::<bool>(), mix(), mix()).prop_map(
        |(kind, generation, edited, past, present)| {
            let member = |&(pick, fate): &(Index, i32)| {
                let mut status = if fate < 4 { &kind.members[0] } else { pick.get(&kind.members) }.clone();
                match fate {
                    0 | 4 => status["unreachable"] = true.into(),
                    5 => status = Json::Null,
                    6 => status["generation"] = 2.into(),
                    7 => status["conditions"] = "broken".into(),
                    _ => {}
                }
                status
            };
            let mut template = kind.template.clone();
            template["metadata"]["generation"] = generation.into();
            template["status"] =
                folded(&template, &past.iter().map(member).collect::<Vec<_>>(), "2026-02-01T00:00:00Z");
            template["metadata"]["generation"] = (generation + i32::from(edited)).into();
            Case { template, members: present.iter().map(member).collect() }
        },
    )
}

fn folded(template: &Json, members: &[Json], now: &str) -> Json {
    run(&FoldRules::read(&[]).unwrap(), template, members, now).status.unwrap()
}

#[test]
fn healthy_members_fold_to_healthy() {
    for Case { template, members } in kinds("expressive") {
        let status = folded(&template, &[members[0].clone(), members[0].clone()], NOW);
        assert_eq!(reading(&template, &status).health, Health::Healthy, "{template} {status}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]

    #[test]
    fn never_healthy_while_a_member_is_degraded_or_unknown(Case { template, members } in cases(kinds("expressive"))) {
        let outcome = run(&FoldRules::read(&[]).unwrap(), &template, &members, NOW);
        let is_troubled = outcome.members.iter().any(|&it| it >= Health::Degraded) || members.contains(&Json::Null);
        // A server lets nobody reopen a Job.
        let is_final = template["apiVersion"] == "batch/v1" && template["status"]["completionTime"].is_string();
        if is_troubled && !is_final {
            let status = outcome.status.unwrap();
            prop_assert_ne!(reading(&template, &status).health, Health::Healthy, "{}", status);
        }
    }

    #[test]
    fn folding_again_changes_nothing(Case { template, members } in cases(every_kind())) {
        let first = folded(&template, &members, NOW);
        prop_assert_eq!(folded(&with_status(&template, &first), &members, "2026-04-01T00:00:00Z"), first);
    }
}
