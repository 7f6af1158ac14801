//! An event in a few words, for Tacview and the report.

use super::{Event, Verb};
use crate::party::Party;

const DETAIL_FIELDS: [&str; 9] = [
    "weapon_name",
    "munition_name",
    "countermeasure_name",
    "emitter_name",
    "jammer_name",
    "label",
    "description",
    "name",
    "state",
];

/// What stands between the subject and the other party, if the verb's own name will not do.
fn phrase_and_link(verb_name: &str) -> Option<(&'static str, &'static str)> {
    Some(match verb_name {
        "FIRED" => ("fired", "at"),
        "DETONATION" => ("detonated", "at"),
        "HIT" => ("was hit", "by"),
        "COLLISION" => ("collided", "with"),
        "STATE_CHANGED" | "BOOKMARKED" => ("", ""),
        "TARGETLOCKED" => ("locked", ""),
        "TARGETRELEASED" => ("released its lock", "on"),
        "RADAR_EMISSION_STARTED" => ("began to radiate", "at"),
        "RADAR_EMISSION_STOPPED" => ("stopped radiating", "at"),
        "ESM_CONTACT_DETECTED" => ("heard", ""),
        "ESM_CONTACT_LOST" => ("stopped hearing", ""),
        "JAMMED" => ("was jammed", "by"),
        "JAMMING_ENDED" => ("came free of jamming", "by"),
        "COUNTERMEASURE_DEPLOYED" => ("released a countermeasure", "against"),
        _ => return None,
    })
}

/// An event in words, such as "Viper 1 fired at Bandit 2: AIM-120".
pub fn sentence(event: &Event) -> String {
    let verb_name = event.verb_name.map(|name| name.trim_start_matches("TRACKING_EVENT_TYPE_"));
    let lower_case = || verb_name.map_or_else(|| event.verb.0.to_string(), str::to_lowercase);
    let plain;
    let (mut phrase, link) = match verb_name.and_then(phrase_and_link) {
        Some(known) => known,
        None => {
            plain = lower_case().replace('_', " ");
            (&*plain, "")
        }
    };
    let (mut subject, mut possessive, mut other) = (event.entity.as_ref(), "", event.other());
    if event.verb == Verb::HIT {
        other = event.party("firing");
    } else if event.verb == Verb::DETONATION {
        other = event.party("target");
        // The event's entity is the shooter or the munition, as the source chooses.
        if let Some(shooter) = event.party("firing").or(subject).filter(|party| !event.is_munition(party)) {
            (subject, possessive, phrase) = (Some(shooter), "'s", "shot detonated");
        }
    }
    let mut text = String::with_capacity(96);
    text.extend([subject.map_or("", name_of), possessive]);
    let mut add = |separator, words: &str| {
        text.extend([if text.is_empty() || words.is_empty() { "" } else { separator }, words]);
    };
    add(" ", phrase);
    other.into_iter().flat_map(|other| [link, name_of(other)]).for_each(|words| add(" ", words));
    let details = DETAIL_FIELDS.map(|name| event.text(name));
    for (place, detail) in details.iter().enumerate().filter(|(place, detail)| !details[..*place].contains(detail)) {
        add(if details[..place].iter().any(Option::is_some) { ", " } else { ": " }, detail.unwrap_or(""));
    }
    if text.is_empty() { lower_case() } else { text }
}

fn name_of(party: &Party) -> &str {
    party.name.as_deref().unwrap_or("an unknown entity")
}
