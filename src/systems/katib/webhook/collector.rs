//! The metrics collector and its source.

use super::choice;
use crate::object::wording::{one_of, quoted};
use crate::object::{Cause, Draft, Node, Report};
use crate::systems::katib::experiment::{int32, string};
use crate::systems::katib::{Experiment, Version, stock};
use crate::validate::re2;

const SOURCE: &str = "spec.metricsCollectorSpec.source";

pub(super) fn check(experiment: &Experiment, report: &mut Report) {
    let metrics = experiment.spec().get("metricsCollectorSpec");
    let (collector, source) = (metrics.get("collector"), metrics.get("source"));
    let Some(kind) = string(collector.get("kind")).filter(|_| collector.is_map()) else { return };
    let without_sidecar = match experiment.version {
        Version::V1beta1 => "Push",
        Version::V1alpha3 => "None",
    };
    if kind == "StdOut" || kind == without_sidecar {
        return;
    }
    let kinds = ["StdOut", "File", "TensorFlowEvent", "PrometheusMetric", "Custom", without_sidecar];
    choice::require(collector.get("kind"), &kinds, report);
    let needs_image = experiment.version == Version::V1beta1 && kind != "Custom" && kinds.contains(&kind);
    if needs_image && !stock::COLLECTORS.contains(&kind) {
        let message = format!("a stock Katib has no image for the {kind} collector");
        let help = format!("use {}, or bring your own with Custom", one_of(stock::COLLECTORS));
        report.reject(collector.get("kind"), Cause::Invalid, "unsupported-value", message).help(help);
    }
    let location = source.get("fileSystemPath");
    match kind {
        "File" => check_file(location, source.get("filter"), report),
        "TensorFlowEvent" => check_event_directory(location, report),
        "PrometheusMetric" => check_endpoint(source.get("httpGet"), report),
        "Custom" => check_custom(collector.get("customCollector"), location, report),
        _ => {}
    }
    for pattern in source.at("filter.metricsFormat").items() {
        check_filter(pattern, report);
    }
}

fn check_file(location: Node<'_>, filter: Node<'_>, report: &mut Report) {
    check_location(location, &["File"], Cause::Required, ".fileSystemPath.path", report);
    let (format, formats) = (location.get("format"), ["TEXT", "JSON"]);
    if let Some(word) = format.str().filter(|word| !formats.contains(word)) {
        let help = choice::advice(word, &formats);
        report.reject(format, Cause::Required, "unsupported-value", choice::complaint(format)).help(help);
    }
    if format.text() == "JSON" && filter.is_set() {
        report
            .reject(filter, Cause::Invalid, "katib-conflict", "a filter cannot be used with the JSON format")
            .help("remove the filter, or use the format TEXT");
    }
}

fn check_event_directory(location: Node<'_>, report: &mut Report) {
    check_location(location, &["Directory"], Cause::Required, "", report);
    let format = location.get("format");
    if format.is_set() {
        report
            .reject(format, Cause::Invalid, "katib-conflict", "the TensorFlowEvent collector takes no format")
            .help("remove it");
    }
}

fn check_endpoint(endpoint: Node<'_>, report: &mut Report) {
    let (port, path) = (endpoint.get("port"), endpoint.get("path"));
    let is_bad_text = port.str().is_some_and(|text| !text.parse().is_ok_and(|number: i64| number > 0));
    if is_bad_text || int32(port).is_some_and(i32::is_negative) {
        report
            .reject(port, Cause::Invalid, "out-of-range", "port must be a positive number")
            .help("give the port's number, or leave it out for 8080");
    }
    if path.is_set() {
        require_absolute(path, Cause::Invalid, report);
    }
}

fn check_custom(container: Node<'_>, location: Node<'_>, report: &mut Report) {
    if !container.is_set() {
        report
            .reject(container, Cause::Required, "required", "the Custom collector needs a customCollector")
            .help("describe the container that collects the metrics, with its name and image");
    }
    check_location(location, &["File", "Directory"], Cause::Invalid, ".fileSystemPath", report);
}

/// Upstream blames a different field for each collector: `blamed` is its path after the source's.
fn check_location(location: Node<'_>, kinds: &[&str], cause: Cause, blamed: &str, report: &mut Report) {
    if !location.is_map() {
        return;
    }
    let (kind, blamed) = (location.get("kind"), format!("{SOURCE}{blamed}"));
    if string(kind).is_some_and(|word| !kinds.contains(&word)) {
        let message = format!("this collector needs a fileSystemPath of kind {}", one_of(kinds));
        report
            .reject(kind, cause, "unsupported-value", message)
            .field(&blamed)
            .help(choice::advice(kind.text(), kinds));
    }
    if let Some(draft) = require_absolute(location.get("path"), cause, report) {
        draft.field(blamed);
    }
}

fn require_absolute<'r>(path: Node<'_>, cause: Cause, report: &'r mut Report) -> Option<&'r mut Draft> {
    string(path).filter(|text| !text.starts_with('/'))?;
    Some(
        report
            .reject(path, cause, "katib-metrics-path", choice::complaint(path))
            .help("give a path that starts with /"),
    )
}

fn check_filter(pattern: Node<'_>, report: &mut Report) {
    let Some(text) = string(pattern) else { return };
    let (fault, help) = match re2::check(text) {
        Err(fault) => (format!("is not a Go regular expression: it has {fault}"), fault.help()),
        Ok(()) if has_two_groups(text) => return,
        Ok(()) => ("needs two groups".to_owned(), r"capture the metric's name and then its value, as in (\w+)=(\S+)"),
    };
    report
        .reject(pattern, Cause::Invalid, "katib-metrics-filter", format!("the filter {} {fault}", quoted(text)))
        .field(format!("{SOURCE}.filter.metricsFormat"))
        .help(help);
}

/// Upstream does not count groups: it looks for two pairs of parentheses on one line, escaped or not.
fn has_two_groups(pattern: &str) -> bool {
    pattern.split('\n').any(|line| {
        let mut rest = line.chars();
        "()()".chars().all(|wanted| rest.any(|letter| letter == wanted))
    })
}

#[cfg(test)]
mod tests {
    use crate::systems::katib::testing::{ALPHA, BETA, Case};

    /// In `expected`, `M` stands for the path of the collector's spec.
    #[track_caller]
    fn assert_gives(text: &str, kind: &str, source: &str, expected: &[&str]) {
        let expected: Vec<_> = expected.iter().map(|it| it.replace(" M.", " spec.metricsCollectorSpec.")).collect();
        Case::new(text)
            .with_spec(&format!("metricsCollectorSpec: {{collector: {{kind: {kind}}}, source: {{{source}}}}}"))
            .gives(&expected.iter().map(String::as_str).collect::<Vec<_>>());
    }

    #[test]
    fn kinds_differ_by_version() {
        for (text, good, bad) in [(BETA, "Push", "None"), (ALPHA, "None", "Push")] {
            assert_gives(text, good, "filter: {metricsFormat: [x]}", &[]);
            let case = Case::new(text).with_spec(&format!("metricsCollectorSpec: {{collector: {{kind: {bad}}}}}"));
            case.gives(&[&format!("unsupported-value Invalid spec.metricsCollectorSpec.collector.kind at {bad}")])
                .helps(&format!("did you mean \"{good}\"?"));
        }
        assert_gives(BETA, "''", "", &["required Invalid M.collector.kind at collector"]);
        assert_gives(BETA, "PrometheusMetric", "", &["unsupported-value Invalid M.collector.kind at PrometheusMetric"]);
    }

    #[test]
    fn a_file_is_absolute_and_has_a_format() {
        assert_gives(BETA, "File", "", &[]);
        let expected = [
            "unsupported-value Required M.source.fileSystemPath.path at Directory",
            "katib-metrics-path Required M.source.fileSystemPath.path at log",
            "unsupported-value Required M.source.fileSystemPath.format at json",
        ];
        assert_gives(BETA, "File", "fileSystemPath: {kind: Directory, path: log, format: json}", &expected);
        let filtered = "fileSystemPath: {format: JSON}, filter: {}";
        assert_gives(BETA, "File", filtered, &["katib-conflict Invalid M.source.filter at filter"]);
    }

    #[test]
    fn events_are_in_a_directory() {
        let expected = [
            "unsupported-value Required M.source at File",
            "katib-conflict Invalid M.source.fileSystemPath.format at TEXT",
        ];
        assert_gives(BETA, "TensorFlowEvent", "fileSystemPath: {kind: File, format: TEXT}", &expected);
    }

    #[test]
    fn an_endpoint_has_a_numeric_port() {
        assert_gives(ALPHA, "PrometheusMetric", "httpGet: {port: '90'}", &[]);
        for port in ["web", "-1"] {
            let expected = [
                &format!("out-of-range Invalid M.source.httpGet.port at {port}"),
                "katib-metrics-path Invalid M.source.httpGet.path at m",
            ];
            assert_gives(ALPHA, "PrometheusMetric", &format!("httpGet: {{port: {port}, path: m}}"), &expected);
        }
    }

    #[test]
    fn a_custom_collector_brings_its_container() {
        assert_gives(BETA, "Custom, customCollector: {name: a}", "", &[]);
        let expected = [
            "required Required M.collector.customCollector at collector",
            "unsupported-value Invalid M.source.fileSystemPath at fileSystemPath",
        ];
        assert_gives(BETA, "Custom", "fileSystemPath: {path: /a}", &expected);
    }

    #[test]
    fn a_filter_is_re2_with_two_pairs_of_parentheses() {
        let expected = ["'(a)'", "'((a))'", "'(?=a)(b)'"]
            .map(|it| format!("katib-metrics-filter Invalid M.source.filter.metricsFormat at {it}"));
        let filter = r"filter: {metricsFormat: ['{([\w-.]+)}=(.*)', '\(\)\(\)', '(a)', '((a))', '(?=a)(b)']}";
        assert_gives(BETA, "File", filter, &expected.each_ref().map(String::as_str));
    }
}
