//! A plan as a table, as a Mermaid graph, and as its manifests.

use std::collections::BTreeMap;
use std::io::{self, Write};

use kubeverdict::{Edge, Plan, PlannedObject};

use super::{Table, findings, inert};

/// Each object, with the last thing that it waits for.
pub(crate) fn waves(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let mut names = BTreeMap::from_iter(plan.waves.iter().flatten().map(|object| (object.id, name(object))));
    names.extend(plan.groups.iter().map(|group| (group.id, group.label.clone())));
    let last_waits = last_waits(plan);
    let mut table = Table::new(["WAVE", "OBJECT", "AFTER"]);
    for (number, object) in numbered(plan) {
        let after = last_waits.get(&object.id).map(|edge| format!("{} ({})", names[&edge.before], edge.cause));
        table.row([&number.to_string(), &names[&object.id], &after.unwrap_or_default()]);
    }
    table.print(out)
}

/// The objects that are left alone, and the findings.
pub(crate) fn remarks(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let mut table = Table::new(["SKIPPED", "WHY"]);
    plan.skipped.iter().for_each(|skipped| table.row([&name(&skipped.object), &skipped.reason]));
    table.print_below(out)?;
    findings(&plan.findings, out)
}

pub(crate) fn manifests(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    for (number, wave) in (1..).zip(&plan.waves) {
        let mut separator = format!("--- # wave {number}");
        for text in wave.iter().filter_map(|object| plan.manifests.get(object.id as usize)?.text.as_ref()) {
            write!(out, "{separator}\n{text}")?;
            separator.truncate(3);
        }
    }
    Ok(())
}

pub(crate) fn mermaid(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "flowchart LR")?;
    for (number, wave) in (1..).zip(&plan.waves) {
        writeln!(out, "  subgraph wave{number} [\"Wave {number}\"]")?;
        for object in wave {
            writeln!(out, "    n{}[\"{}\"]", object.id, mermaid_text(&name(object)))?;
        }
        writeln!(out, "  end")?;
    }
    for group in &plan.groups {
        writeln!(out, "  n{}([\"{}\"])", group.id, mermaid_text(&group.label))?;
        group.members.iter().try_for_each(|member| writeln!(out, "  n{} -.- n{member}", group.id))?;
    }
    for edge in &plan.edges {
        let arrow = if edge.respected { "-->" } else { "--x" };
        writeln!(out, "  n{} {arrow}|\"{}\"| n{}", edge.before, mermaid_text(&edge.cause), edge.after)?;
    }
    Ok(())
}

/// Spells as an entity whatever Mermaid, Markdown or HTML might act on.
fn mermaid_text(text: &str) -> String {
    let spell = |letter: char| match letter {
        'a'..='z' | 'A'..='Z' | '0'..='9' | ' ' | '-' | '.' | '/' => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    // Mermaid takes `direction TB` for a statement even inside quotes.
    inert(text).chars().map(spell).collect::<String>().replace("direction ", "direction#32;")
}

fn name(object: &PlannedObject) -> String {
    let namespace = object.namespace.as_ref().map(|namespace| format!("{namespace}/")).unwrap_or_default();
    format!("{} {namespace}{}", object.kind, object.name)
}

fn numbered(plan: &Plan) -> impl Iterator<Item = (usize, &PlannedObject)> {
    (1..).zip(&plan.waves).flat_map(|(number, wave)| wave.iter().map(move |object| (number, object)))
}

/// For each id, the edge into it that starts in the latest wave.
fn last_waits(plan: &Plan) -> BTreeMap<u32, &Edge> {
    let mut last_wave = BTreeMap::from_iter(numbered(plan).map(|(number, object)| (object.id, number)));
    for group in &plan.groups {
        let last = group.members.iter().map(|member| last_wave[member]).max();
        last_wave.extend(last.map(|last| (group.id, last)));
    }
    let offer = |waits: &mut BTreeMap<u32, _>, id, edge| {
        let best: &mut &Edge = waits.entry(id).or_insert(edge);
        if last_wave[&edge.before] > last_wave[&best.before] {
            *best = edge;
        }
    };
    let mut waits = BTreeMap::new();
    plan.edges.iter().filter(|edge| edge.respected).for_each(|edge| offer(&mut waits, edge.after, edge));
    for group in &plan.groups {
        if let Some(&edge) = waits.get(&group.id) {
            group.members.iter().for_each(|&member| offer(&mut waits, member, edge));
        }
    }
    waits
}
