//! The part of Go's `text/template` that v1alpha3 trial templates use.

/// What a template can print outside its loop over `.HyperParameters`.
pub(super) const FIELDS: [&str; 3] = [".Experiment", ".Trial", ".NameSpace"];

const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Debug, PartialEq)]
pub(super) enum Problem<'a> {
    /// Go cannot parse the template. The text completes "the template has …".
    Syntax(&'static str),
    UnknownField(&'a str),
    /// An action that Go may well accept, and that we cannot evaluate.
    Unsupported(&'a str),
}

#[derive(Debug, PartialEq)]
pub(super) struct Stop<'a> {
    pub(super) problem: Problem<'a>,
    /// The line of the template, from 1.
    pub(super) line: usize,
}

/// Renders as the webhook does: with `values` for the [`FIELDS`] and no hyperparameters, so every block is skipped.
pub(super) fn render<'a>(template: &'a str, values: [&str; 3]) -> Result<String, Stop<'a>> {
    let stop = |problem, offset: usize| Stop {
        problem,
        line: template.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1,
    };
    let (mut output, mut rest, mut open_blocks) = (String::new(), template, Vec::new());
    while let Some((text, after)) = rest.split_once("{{") {
        let offset = template.len() - after.len();
        let (inner, after) = after.split_once("}}").ok_or_else(|| stop(Problem::Syntax(UNCLOSED), offset))?;
        let trims_before = inner.strip_prefix('-').filter(|inner| inner.starts_with(SPACE));
        let inner = trims_before.unwrap_or(inner);
        let trims_after = inner.strip_suffix('-').filter(|inner| inner.ends_with(SPACE));
        let action = trims_after.unwrap_or(inner).trim_matches(SPACE);
        rest = if trims_after.is_some() { after.trim_start_matches(SPACE) } else { after };

        let is_skipped = !open_blocks.is_empty();
        if !is_skipped {
            output.push_str(if trims_before.is_some() { text.trim_end_matches(SPACE) } else { text });
        }
        match classify(action, is_skipped).map_err(|problem| stop(problem, offset))? {
            Action::Open => open_blocks.push(offset),
            Action::End => {
                open_blocks.pop().ok_or_else(|| stop(Problem::Syntax("an {{end}} that closes nothing"), offset))?;
            }
            Action::Print if is_skipped => {}
            Action::Print => {
                let known = FIELDS.into_iter().zip(values).find(|&(field, _)| field == action);
                output.push_str(known.ok_or_else(|| stop(Problem::UnknownField(action), offset))?.1);
            }
        }
    }
    match open_blocks.pop() {
        Some(offset) => Err(stop(Problem::Syntax("a block without its {{end}}"), offset)),
        None => Ok(output + rest),
    }
}

const UNCLOSED: &str = "a {{ without its }}";

enum Action {
    Print,
    Open,
    End,
}

fn classify(action: &str, is_skipped: bool) -> Result<Action, Problem<'_>> {
    let is_field = |word: &str| {
        word.strip_prefix('.').is_some_and(|name| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
        })
    };
    let mut words = action.split(SPACE).filter(|word| !word.is_empty());
    match [words.next(), words.next(), words.next()] {
        [None, ..] => Err(Problem::Syntax("an empty action")),
        [Some("end"), None, _] => Ok(Action::End),
        [Some("with" | "range"), Some(".HyperParameters"), None] => Ok(Action::Open),
        [Some("with" | "range"), Some("."), None] if is_skipped => Ok(Action::Open),
        [Some(word), None, _] if is_field(word) && word != ".HyperParameters" => Ok(Action::Print),
        // Only a literal or a comment can hold a brace.
        _ if action.contains(['{', '}']) && !action.contains(['"', '\'', '`', '*']) => Err(Problem::Syntax(UNCLOSED)),
        _ => Err(Problem::Unsupported(action)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VALUES: [&str; 3] = ["e", "t", "n"];

    #[test]
    fn blocks_are_skipped_and_dashes_trim() {
        for (template, expected) in [
            ("{{.Experiment}} {{ .Trial }}/{{.NameSpace}} }}", "e t/n }}"),
            ("a \n {{- .Trial -}} \n b", "atb"),
            ("a\n{{- with .HyperParameters}}\n{{- range .}}\n- {{.Name}}{{.Any}}\n{{- end}}\n{{- end}}\nb", "a\nb"),
            ("a {{range .HyperParameters -}} x {{end -}} b", "a b"),
        ] {
            assert_eq!(render(template, VALUES).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn a_stop_has_its_line() {
        for (template, problem) in [
            ("\n{{.Namespace}}", Problem::UnknownField(".Namespace")),
            ("\n{{.Trial", Problem::Syntax(UNCLOSED)),
            ("\n{{.Trial}\n{{.NameSpace}}", Problem::Syntax(UNCLOSED)),
            ("\n{{ }}", Problem::Syntax("an empty action")),
            ("\n{{end}}", Problem::Syntax("an {{end}} that closes nothing")),
            ("\n{{with .HyperParameters}}\n{{range .}}{{end}}", Problem::Syntax("a block without its {{end}}")),
            ("{{range .HyperParameters}}\n{{if .Name}}{{end}}{{end}}", Problem::Unsupported("if .Name")),
            ("\n{{\"{\"}}", Problem::Unsupported("\"{\"")),
        ] {
            assert_eq!(render(template, VALUES), Err(Stop { problem, line: 2 }));
        }
    }
}
