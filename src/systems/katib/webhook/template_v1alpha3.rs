//! The trial template of v1alpha3, which is a Go template of the whole job.

use super::{choice, cluster, job};
use crate::object::wording::quoted;
use crate::object::{Node, Report};
use crate::systems::katib::Experiment;
use crate::systems::katib::go_template::{self, Problem, Stop};
use crate::validate::Request;

const JOB_TYPES: [(&str, &str); 3] =
    [("batch/v1", "Job"), ("kubeflow.org/v1", "TFJob"), ("kubeflow.org/v1", "PyTorchJob")];

pub(super) fn check(experiment: &Experiment, request: Request<'_>, report: &mut Report) {
    let source = experiment.spec().at("trialTemplate.goTemplate");
    let (raw, reference) = (source.get("rawTemplate"), source.get("templateSpec"));
    let (text, origin) = if raw.is_set() {
        (raw.str(), raw)
    } else {
        (cluster::template_text(reference, request, report), reference.get("templatePath"))
    };
    let Some(text) = text else { return };
    let name = experiment.name();
    let trial = format!("{name}-trial");
    // No real namespace has a capital, so a template cannot match the stand-in by chance.
    let namespace = request.namespace.unwrap_or("NAMESPACE");
    let rendered = match go_template::render(text, [&name, &trial, namespace]) {
        Ok(rendered) => rendered,
        Err(stop) => return report_stop(stop, origin, report),
    };
    let Some(tree) = job::parse(rendered, origin, report) else { return };
    let job = tree.root();
    if !JOB_TYPES.contains(&(job.api_version(), job.kind())) {
        let message = format!("v1alpha3 cannot run a {} of {}", quoted(job.kind()), quoted(job.api_version()));
        job::refuse(origin, "katib-job-kind", message, report)
            .help("use a batch/v1 Job, or a kubeflow.org/v1 TFJob or PyTorchJob; v1beta1 runs any kind");
    }
    if job.namespace() != namespace {
        if request.namespace.is_none() && !job.namespace().is_empty() {
            let question = format!("whether the Experiment goes to {}, as its job does", quoted(job.namespace()));
            report.unchecked(origin, question).place(job::place(origin)).help(cluster::NAME_A_NAMESPACE);
        } else {
            job::refuse(
                origin,
                "katib-job-metadata",
                "the job must be in the Experiment's namespace".to_owned(),
                report,
            )
            .help("set its metadata.namespace to {{.NameSpace}}");
        }
    }
    if job.name() != trial {
        job::refuse(origin, "katib-job-metadata", "the job must have its Trial's name".to_owned(), report)
            .help("set its metadata.name to {{.Trial}}");
    }
}

fn report_stop(Stop { problem, line }: Stop<'_>, origin: Node<'_>, report: &mut Report) {
    const CODE: &str = "katib-template-syntax";
    match problem {
        Problem::Syntax(fault) => job::refuse(origin, CODE, format!("line {line} of the template has {fault}"), report)
            .help("write each action as {{.Field}}, and close each with and range with one {{end}}"),
        Problem::UnknownField(field) => {
            let message = format!("line {line} of the template uses {}, which does not exist there", quoted(field));
            job::refuse(origin, CODE, message, report).help(choice::advice(field, &go_template::FIELDS))
        }
        Problem::Unsupported(action) => report
            .unchecked(
                origin,
                format!("the trial template, because of the action {} on its line {line}", quoted(action)),
            )
            .place(job::place(origin))
            .help("only fields, and with or range over .HyperParameters, are evaluated; for the rest, ask a cluster"),
    };
}

#[cfg(test)]
mod tests {
    use crate::systems::katib::testing::{ALPHA, Case};

    #[test]
    fn the_job_is_a_known_kind_named_for_its_trial() {
        for (from, to, code) in [
            ("kind: Job", "kind: TFJob", "katib-job-kind"),
            ("{{.Trial}}", "{{.Experiment}}", "katib-job-metadata"),
            ("{{.NameSpace}}", "other", "katib-job-metadata"),
            ("{{.Trial}}", "{{.Trial}", "katib-template-syntax"),
            ("kind: Job", "kind: [", "katib-template-syntax"),
        ] {
            Case::new(ALPHA).edit(from, to).gives(&[&format!("{code} Invalid spec.trialTemplate at rawTemplate")]);
        }
        Case::new(ALPHA).edit("{{.NameSpace}}", "ml").edit("name: tune", "generateName: tune-").gives(&[]);
    }

    #[test]
    fn a_misspelt_field_gets_a_suggestion() {
        Case::new(ALPHA)
            .edit(".NameSpace", ".Namespace")
            .gives(&["katib-template-syntax Invalid spec.trialTemplate at rawTemplate"])
            .helps("did you mean \".NameSpace\"?");
    }

    #[test]
    fn what_cannot_be_evaluated_is_unchecked() {
        let unchecked = "unchecked spec.trialTemplate.goTemplate.rawTemplate at rawTemplate";
        Case::new(ALPHA).edit(".Trial", "print .Trial").gives(&[unchecked]);
        let anywhere = Case::new(ALPHA).edit(", namespace: ml", "");
        anywhere.gives(&["unchecked metadata.namespace at metadata"]);
        anywhere.edit("{{.NameSpace}}", "ml").gives(&["unchecked metadata.namespace at metadata", unchecked]);
    }

    #[test]
    fn without_a_template_the_stock_config_map_is_used() {
        let case = Case::new(ALPHA).without("trialTemplate");
        case.gives(&["unchecked spec.trialTemplate.goTemplate.templateSpec.configMapName at spec"]);
        let job = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: {{.Trial}}\n  namespace: {{.NameSpace}}";
        case.clone().with_config_map("trial-template", "defaultTrialTemplate.yaml", job).gives(&[]);
        case.with_spec("trialTemplate: {goTemplate: {templateSpec: {configMapName: a}}}")
            .gives(&["required Required spec.trialTemplate at templateSpec"]);
    }
}
