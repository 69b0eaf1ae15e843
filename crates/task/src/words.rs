//! Numbers, lists and suggestions as messages spell them.

use std::fmt::Display;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 move`, `2 moves`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A count that may be too long to spell out.
pub fn roughly(number: f64) -> String {
    if number < 1e15 { grouped(number.round()) } else { format!("{number:.1e}") }
}

/// An estimate of a time, in its largest unit.
pub fn duration(seconds: f64) -> String {
    let units = [("year", 31_557_600.0), ("day", 86_400.0), ("hour", 3600.0), ("minute", 60.0)];
    let (unit, size) = units.into_iter().find(|&(_, size)| seconds >= 2.0 * size).unwrap_or(("second", 1.0));
    match (seconds / size).ceil().max(1.0) {
        amount if amount > 1000.0 => "over 1,000 years".into(),
        amount => format!("up to {}", counted(amount, unit)),
    }
}

/// A size in the units that [`parse_bytes`] reads.
pub fn bytes(size: f64) -> String {
    let units = ["K", "M", "G", "T", "P"];
    let power = (size.max(1024.0).log2() as usize / 10).min(units.len());
    let amount = size / 1024f64.powi(power as i32);
    if amount < 9.95 {
        format!("{amount:.1}{}", units[power - 1])
    } else {
        format!("{}{}", roughly(amount), units[power - 1])
    }
}

/// The bytes in a size like `512M` or `8G`, if it is at least 1K.
pub fn parse_bytes(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit)?;
    let bytes = number.trim().parse::<f64>().ok()? * 1024f64.powi(power as i32);
    (bytes >= 1024.0).then_some(bytes as u64)
}

/// The first few items, apart by commas.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    const MOST: usize = 16;
    let mut shown: Vec<_> = items.into_iter().take(MOST + 1).map(|item| item.to_string()).collect();
    if let Some(excess) = shown.get_mut(MOST) {
        *excess = "…".into();
    }
    shown.join(", ")
}

/// A user's word in backticks, cut short where it is absurdly long.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(60) {
        Some((cut, _)) => format!("`{}…`", &word[..cut]),
        None => format!("`{word}`"),
    }
}

/// The cure for an unknown word: the choice that it resembles, or else all of them.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.to_lowercase().chars().take(60).collect();
    let choices: Vec<&str> = choices.into_iter().collect();
    let distance = |choice: &str| strsim::damerau_levenshtein(&word, &choice.to_lowercase());
    let least = choices.iter().map(|choice| distance(choice)).min().unwrap_or(usize::MAX);
    let closest: Vec<_> = choices.iter().filter(|choice| distance(choice) == least).collect();
    match closest[..] {
        [choice] if least <= word.chars().count() / 3 => format!("did you mean `{choice}`?"),
        // A file's keys are worth listing in full.
        _ if choices.len() <= 30 => format!("the choices are {}", choices.join(", ")),
        _ => format!("the choices are {}", listed(choices)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(grouped(756_756), "756,756");
        assert_eq!(counted(1, "move"), "1 move");
        assert_eq!(counted(1000, "move"), "1,000 moves");
        assert_eq!([0.2, 9000.0, 1e30].map(duration), ["up to 1 second", "up to 3 hours", "over 1,000 years"]);
        assert_eq!(roughly(7.755e24), "7.8e24");
        assert_eq!(bytes(512.0 * 1024.0 * 1024.0), "512M");
    }

    #[test]
    fn only_a_close_word_is_suggested() {
        assert_eq!(suggest("egdes", ["edges", "goal"]), "did you mean `edges`?");
        assert_eq!(suggest("zzz", ["edges", "goal"]), "the choices are edges, goal");
    }
}
