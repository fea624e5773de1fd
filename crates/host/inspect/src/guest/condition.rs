//! Conditions, such as `player.Transform.position.y < 0 || count(Coin) == 0`.
//!
//! Invariant: testing one only reads. `&&` binds before `||`, and there are no brackets.

use std::cmp::Ordering;

use oriel_core::{Map, Result, Value};
use oriel_ecs::Entity;

use super::{
    field::{Subject, invalid},
    names::Names,
};

/// The longer of two with the same start comes first.
const OPERATORS: [(&str, &[Option<Ordering>]); 8] = {
    use Ordering::{Equal, Greater, Less};
    [
        ("===", &[Some(Equal)]),
        ("!==", &[Some(Less), Some(Greater), None]),
        ("==", &[Some(Equal)]),
        ("!=", &[Some(Less), Some(Greater), None]),
        ("<=", &[Some(Less), Some(Equal)]),
        (">=", &[Some(Greater), Some(Equal)]),
        ("<", &[Some(Less)]),
        (">", &[Some(Greater)]),
    ]
};

/// It holds if all the comparisons of any one list do.
pub struct Condition(Vec<Vec<Comparison>>);

struct Comparison {
    /// The left side, as it was written.
    path: String,
    left: Subject,
    /// The orders in which it holds. None stands for unlike values that have no order.
    holds: &'static [Option<Ordering>],
    right: Operand,
}

enum Operand {
    Literal(Value),
    Subject(Subject),
}

/// The first place of `mark` that is outside quotes.
fn position(text: &str, mark: &str) -> Option<usize> {
    let (mut quote, mut escaped) = (None, false);
    text.char_indices().find_map(|(at, letter)| {
        let found = (quote.is_none() && text[at..].starts_with(mark)).then_some(at);
        match (quote, letter) {
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter && !escaped => quote = None,
            _ => {}
        }
        escaped = letter == '\\' && !escaped;
        found
    })
}

fn split<'a>(mut text: &'a str, mark: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    while let Some(at) = position(text, mark) {
        parts.push(&text[..at]);
        text = &text[at + mark.len()..];
    }
    parts.push(text);
    parts
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Number(a), Value::Number(b)) => match a.as_i128().zip(b.as_i128()) {
            Some((a, b)) => Some(a.cmp(&b)),
            None => a.as_f64().partial_cmp(&b.as_f64()),
        },
        (Value::Array(a), Value::Array(b)) => {
            let alike = a.len() == b.len() && a.iter().zip(b).all(|(a, b)| order(a, b) == Some(Ordering::Equal));
            alike.then_some(Ordering::Equal)
        }
        _ => (left == right).then_some(Ordering::Equal),
    }
}

impl Condition {
    /// Reads one. `in_query` is as for [`Subject::parse`].
    pub fn parse(names: &Names, text: &str, in_query: bool) -> Result<Self> {
        let all = |part| split(part, "&&").into_iter().map(|part| Comparison::parse(names, part, in_query)).collect();
        split(text, "||").into_iter().map(all).collect::<Result<_>>().map(Self)
    }

    /// Whether it holds now. `row` is the entity that a query is at.
    pub fn holds(&self, names: &Names, row: Entity) -> bool {
        self.0.iter().any(|all| all.iter().all(|comparison| comparison.holds(names, row)))
    }

    /// The value that the left side of each failing comparison has now.
    pub fn unmet(&self, names: &Names) -> Map<String, Value> {
        let failing = self.0.iter().flatten().filter(|it| !it.holds(names, Entity::NONE));
        failing.map(|it| (it.path.clone(), it.left.read(names, Entity::NONE))).collect()
    }
}

impl Comparison {
    fn parse(names: &Names, text: &str, in_query: bool) -> Result<Self> {
        let found = OPERATORS.iter().find_map(|&(mark, holds)| Some((position(text, mark)?, mark, holds)));
        let Some((at, mark, holds)) = found else {
            return Err(invalid(text.trim(), "each part needs one of == != < <= > >="));
        };
        let (left, right) = (Subject::parse(names, &text[..at], in_query)?, text[at + mark.len()..].trim());
        let quoted = right.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let number = right.parse::<f64>().ok().filter(|number| number.is_finite());
        let is_label =
            !right.is_empty() && right != "tick" && right.chars().all(|it| it.is_alphanumeric() || it == '_');
        let literal = serde_json::from_str(right).ok().or(number.map(Value::from));
        let right = match literal.or(quoted.or(is_label.then_some(right)).map(Value::from)) {
            Some(value) if mark.starts_with(['<', '>']) && !value.is_number() => {
                return Err(invalid(text.trim(), format!("`{mark}` compares numbers")));
            }
            Some(value) => Operand::Literal(value),
            None => Operand::Subject(Subject::parse(names, right, in_query)?),
        };
        if mark.starts_with(['<', '>']) && matches!(left.read(names, Entity::NONE), Value::Array(_) | Value::Object(_))
        {
            return Err(invalid(text.trim(), format!("`{mark}` compares numbers, so name one part, such as `.y`")));
        }
        if let (Some(labels), Operand::Literal(Value::String(label))) = (left.labels(), &right)
            && !labels.contains(label)
        {
            let error = invalid(text.trim(), format!("`{label}` is none of {}", labels.join(", ")));
            return Err(error.with_nearest(label, labels.iter().map(String::as_str)));
        }
        Ok(Self { path: text[..at].trim().into(), left, holds, right })
    }

    fn holds(&self, names: &Names, row: Entity) -> bool {
        let left = self.left.read(names, row);
        self.holds.contains(&match &self.right {
            Operand::Literal(right) => order(&left, right),
            Operand::Subject(right) => order(&left, &right.read(names, row)),
        })
    }
}
