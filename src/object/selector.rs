//! Label selectors.

use super::wording::quoted;
use super::{Node, Value};

/// A `LabelSelector` whose shape has been checked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Selector<'a>(Node<'a>);

impl<'a> Selector<'a> {
    /// `{}` selects everything, and an absent selector nothing. The error is the part at fault, and why.
    pub(crate) fn read(selector: Node<'a>) -> Result<Self, (Node<'a>, String)> {
        let expect = |node: Node<'a>, wanted: Value<'_>| match (wanted.describe(), node.value().describe()) {
            (wanted, found) if node.is_set() && wanted != found => {
                Err((node, format!("expected {wanted}, not {found}")))
            }
            _ => Ok(()),
        };
        let (labels, expressions) = (selector.get("matchLabels"), selector.get("matchExpressions"));
        expect(selector, Value::Map)?;
        expect(labels, Value::Map)?;
        expect(expressions, Value::List)?;
        for expression in expressions.items() {
            let (operator, values) = (expression.get("operator"), expression.get("values"));
            expect(values, Value::List)?;
            match (operator.text(), values.is_empty()) {
                ("In" | "NotIn", false) | ("Exists" | "DoesNotExist", true) => {}
                ("In" | "NotIn", true) => return Err((values, format!("{} needs values", operator.text()))),
                ("Exists" | "DoesNotExist", false) => {
                    return Err((values, format!("{} takes no values", operator.text())));
                }
                (other, _) => {
                    return Err((operator, format!("{} is not In, NotIn, Exists or DoesNotExist", quoted(other))));
                }
            }
        }
        let selector = Self(selector);
        selector.terms().try_for_each(|(_, _, value)| expect(value, Value::Str("")))?;
        Ok(selector)
    }

    /// Whether an object with this `metadata.labels` is selected.
    pub(crate) fn matches(self, labels: Node<'a>) -> bool {
        let label_of = labels.lookup();
        let holds = |expression: Node<'a>| {
            let label = label_of(expression.get("key").text());
            let is_listed =
                || label.exists() && expression.get("values").items().any(|value| value.text() == label.text());
            match expression.get("operator").text() {
                "In" => is_listed(),
                "NotIn" => !is_listed(),
                "Exists" => label.exists(),
                _ => !label.exists(),
            }
        };
        self.0.is_set()
            && self.0.get("matchLabels").members().all(|wanted| label_of(wanted.key()).str() == Some(wanted.text()))
            && self.0.get("matchExpressions").items().all(holds)
    }

    /// Each requirement's node and label key, once for each of its values; with an absent value if it has none.
    pub(crate) fn terms(self) -> impl Iterator<Item = (Node<'a>, &'a str, Node<'a>)> {
        let labels = self.0.get("matchLabels").members().map(|label| (label, label.key(), label));
        let expressions = self.0.get("matchExpressions").items().flat_map(|expression| {
            let values = expression.get("values");
            let each = values.items().chain(values.is_empty().then(|| values.item(0)));
            each.map(move |value| (expression, expression.get("key").text(), value))
        });
        labels.chain(expressions)
    }
}

#[cfg(test)]
mod tests {
    use super::Selector;
    use crate::object::testing::tree;

    fn selects(selector: &str) -> Result<bool, String> {
        let tree = tree(&format!("{{labels: {{tier: web, zone: a}}, selector: {selector}}}"));
        let selector = Selector::read(tree.root().get("selector")).map_err(|(_, fault)| fault)?;
        Ok(selector.matches(tree.root().get("labels")))
    }

    #[test]
    fn every_requirement_must_hold() {
        let expression = |text: &str| selects(&format!("{{matchExpressions: [{{{text}}}]}}")).unwrap();
        assert_eq!(
            ["{}", "null", "{matchLabels: {tier: web}}", "{matchLabels: {tier: web, zone: b}}"].map(selects),
            [true, false, true, false].map(Ok)
        );
        assert!(
            expression("key: zone, operator: In, values: [a, b]")
                && !expression("key: other, operator: In, values: ['']")
        );
        assert!(
            expression("key: other, operator: NotIn, values: [a]")
                && !expression("key: zone, operator: NotIn, values: [a]")
        );
        assert!(expression("key: zone, operator: Exists") && !expression("key: zone, operator: DoesNotExist"));
    }

    #[test]
    fn a_malformed_selector_says_why() {
        assert_eq!(selects("{matchLabels: {a: 1}}"), Err("expected a string, not a number".to_owned()));
        assert_eq!(selects("{matchExpressions: [{key: a, operator: In}]}"), Err("In needs values".to_owned()));
        assert!(selects("{matchExpressions: [{key: a, operator: in}]}").unwrap_err().contains("is not In"));
    }
}
