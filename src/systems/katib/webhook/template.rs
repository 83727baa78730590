//! The trial template of v1beta1.

use super::job::{self, TEMPLATE};
use super::{cluster, trial_parameters};
use crate::object::{Cause, Node, Report};
use crate::systems::katib::{Experiment, defaults};
use crate::validate::{Request, builtin};

pub(super) fn check(experiment: &Experiment, request: Request<'_>, report: &mut Report) {
    let template = experiment.spec().get("trialTemplate");
    if !template.is_set() {
        report
            .reject(template, Cause::Required, "required", "trialTemplate is missing")
            .help("describe a Trial's job with primaryContainerName, trialParameters and trialSpec");
    }
    if !template.is_map() {
        return;
    }
    let container = template.get("primaryContainerName");
    if !container.is_set() {
        report
            .reject(container, Cause::Required, "required", "primaryContainerName is missing")
            .help("name the container that runs the training code");
    }
    check_conditions(template, report);
    let declared =
        trial_parameters::check(template.get("trialParameters"), experiment.spec().get("parameters"), report);

    let (inline, reference) = (template.get("trialSpec"), template.get("configMap"));
    match (inline.is_set(), reference.is_set()) {
        (false, false) => {
            report
                .reject(template, Cause::Required, "required", "the template has no job to run")
                .field(format!("{TEMPLATE}.TrialSource"))
                .help("give the job's manifest as trialSpec, or point to it with configMap");
        }
        (true, true) => {
            report
                .reject(template, Cause::Required, "katib-conflict", "trialSpec and configMap cannot be used together")
                .place(reference.place())
                .help("remove one of the two");
        }
        (true, false) if inline.is_map() => {
            declared.fill(&inline.to_json_text(), inline, report);
            check_job(inline, None, report);
        }
        (true, false) => {}
        (false, true) => {
            let origin = reference.get("templatePath");
            if let Some(text) = cluster::template_text(reference, request, report)
                && let Some(filled) = declared.fill(text, origin, report)
                && let Some(job) = job::parse(filled, origin, report)
            {
                check_job(job.root(), Some(origin), report);
            }
        }
    }
}

fn check_conditions(template: Node<'_>, report: &mut Report) {
    let inline = template.get("trialSpec");
    let missing: Vec<_> =
        ["successCondition", "failureCondition"].into_iter().filter(|key| !template.get(key).is_set()).collect();
    // A job without a kind has been reported, and its kind may well bring the conditions.
    if missing.is_empty() || inline.is_set() && inline.kind().is_empty() {
        return;
    }
    let message = format!(
        "the template needs {}: Katib has defaults only for a trialSpec that is a Job or a Kubeflow training job",
        missing.join(" and ")
    );
    report
        .reject(template, Cause::Required, "required", message)
        .help(format!("give a GJSON path into the job, such as {}", defaults::condition("Complete")));
}

/// `origin` is what to underline when the job's own positions are in another source.
fn check_job(job: Node<'_>, origin: Option<Node<'_>>, report: &mut Report) {
    for field in [job.metadata().get("name"), job.metadata().get("namespace")] {
        if !field.text().is_empty() {
            let message = format!("the job cannot set metadata.{}, because each Trial gives it its own", field.key());
            job::refuse(origin.unwrap_or(field), "katib-job-metadata", message, report).help("remove it");
        }
    }
    if job.api_version().is_empty() {
        report
            .reject(origin.unwrap_or(job), Cause::Required, "required", "the job needs an apiVersion")
            .field(TEMPLATE)
            .help("add it beside the kind, such as apiVersion: batch/v1 for a Job");
    }
    if job.api_version() == "batch/v1" && job.kind() == "Job" {
        let before = report.count();
        builtin::fit_job(job, report);
        for draft in report.since(before) {
            draft.cause(Cause::Invalid).field(TEMPLATE);
            if let Some(origin) = origin {
                draft.place(origin.place());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::systems::katib::testing::{BETA, Case};

    const REFERENCE: &str = "configMap: {configMapName: jobs, configMapNamespace: kubeflow, templatePath: fit.yaml}";
    const CONDITIONS: &str = "successCondition: a\n    failureCondition: b";
    const JOB: &str = "apiVersion: a/v1\nkind: Run\nargs: [${trialParameters.lr}, ${trialParameters.opt}]\n";

    fn with_template(members: &str) -> Case {
        Case::new(BETA).edit("  trialTemplate:", &format!("  trialTemplate:\n    {members}"))
    }

    fn from_config_map() -> Case {
        with_template(&format!("{CONDITIONS}\n    {REFERENCE}")).without("trialSpec")
    }

    #[test]
    fn each_part_is_required() {
        let without = |key| with_template(CONDITIONS).without(key);
        without("trialTemplate").gives(&["required Required spec.trialTemplate at spec"]);
        for key in ["primaryContainerName", "trialParameters"] {
            without(key).gives(&[&format!("required Required spec.trialTemplate.{key} at trialTemplate")]);
        }
        without("trialSpec").gives(&["required Required spec.trialTemplate.TrialSource at trialTemplate"]);
        with_template(REFERENCE).gives(&["katib-conflict Required spec.trialTemplate at configMap"]);
    }

    #[test]
    fn other_kinds_must_say_when_they_end() {
        with_template(CONDITIONS).edit("kind: Job", "kind: Run").gives(&[]);
        with_template("successCondition: a")
            .edit("kind: Job", "kind: Run")
            .gives(&["required Required spec.trialTemplate at trialTemplate"]);
    }

    #[test]
    fn a_job_has_a_version_and_no_name() {
        Case::new(BETA).edit("apiVersion: batch/v1", "metadata: {name: one, namespace: two}").gives(&[
            "katib-job-metadata Invalid spec.trialTemplate at one",
            "katib-job-metadata Invalid spec.trialTemplate at two",
            "required Required spec.trialTemplate at trialSpec",
        ]);
    }

    #[test]
    fn a_job_must_fit_its_type() {
        let job = |line: &str| Case::new(BETA).edit("restartPolicy: Never", line);
        job("restartPolcy: Never").gives(&["unknown-field Invalid spec.trialTemplate at restartPolcy"]);
        job("priority: '${trialParameters.lr}'")
            .gives(&["wrong-type Invalid spec.trialTemplate at '${trialParameters.lr}'"]);
        job("restartPolicy: Sometimes").gives(&[]);
    }

    #[test]
    fn a_config_map_is_looked_up() {
        from_config_map().gives(&["unchecked spec.trialTemplate.configMap.configMapName at jobs"]).helps("--with FILE");
        from_config_map().with_config_map("jobs", "fit.yaml", JOB).gives(&[]);
        from_config_map()
            .with_config_map("jobs", "fit.yml", JOB)
            .gives(&["katib-template-not-found Invalid spec.trialTemplate at fit.yaml"])
            .helps("\"fit.yml\"");
        from_config_map()
            .edit("configMapName: jobs, ", "")
            .gives(&["required Required spec.trialTemplate.configMap at configMap"]);
    }

    #[test]
    fn a_fault_in_a_config_map_is_underlined_in_the_experiment() {
        for (job, code) in [
            (format!("{JOB}metadata: {{name: a}}"), "katib-job-metadata"),
            (format!("{JOB}more: [${{trialParameters.x}}]"), "katib-undeclared-placeholder"),
            (format!("{JOB}more: ["), "katib-template-syntax"),
            (JOB.replace("kind", "sort"), "katib-template-syntax"),
        ] {
            from_config_map()
                .with_config_map("jobs", "fit.yaml", &job)
                .gives(&[&format!("{code} Invalid spec.trialTemplate at fit.yaml")]);
        }
    }
}
