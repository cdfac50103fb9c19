//! A cause as the page shows it: what it is, one example's evidence, and how to see it again.

use super::images::Pictures;
use super::section::{Budget, Tone, clip, html_length};
use crate::analysis::causes::Cause;
use crate::analysis::survey::Survey;
use crate::check::Evidence;
use crate::record::{self, Run};
use crate::report::commands;
use crate::words::{counted, grouped};

const TEXT_BUDGET: usize = 250_000;
const PICTURE_BUDGET: usize = 600_000;
const MESSAGES: usize = 8;

pub struct Card {
    pub tone: Tone,
    pub cases: String,
    pub condition: String,
    pub symptom: String,
    pub remarks: String,
    pub detail: String,
    pub pictures: Option<Pictures>,
    pub messages: String,
    pub commands: [String; 2],
}

/// As many of the causes as fit.
pub fn cards(run: &Run, causes: &[Cause], survey: &Survey) -> Result<Vec<Card>, record::Error> {
    let (mut cards, mut text, mut images) = (Vec::new(), Budget(TEXT_BUDGET), Budget(PICTURE_BUDGET));
    for cause in causes {
        let (id, evidence) = example(run, cause)?;
        let (messages, picture) = evidence.map(|evidence| (evidence.messages, evidence.picture)).unwrap_or_default();
        let card = Card {
            tone: if cause.known { Tone::Plain } else { Tone::Bad },
            cases: counted(cause.ids.len() as u64, if cause.known { "known failure" } else { "case" }),
            condition: clip(&cause.condition.to_string()),
            symptom: clip(&cause.symptom),
            remarks: clip(&remarks(cause)),
            detail: survey.example(id).map(|row| clip(&row.detail)).unwrap_or_default(),
            pictures: picture.as_ref().and_then(Pictures::new).filter(|pictures| images.take(pictures.bytes())),
            messages: messages.iter().take(MESSAGES).map(|message| clip(message)).collect::<Vec<_>>().join("\n"),
            commands: [commands::check(&run.manifest, id), commands::repro(&run.manifest, id)],
        };
        let texts = [&card.condition, &card.symptom, &card.remarks, &card.detail, &card.messages];
        if !text.take(2000 + texts.into_iter().chain(&card.commands).map(|text| html_length(text)).sum::<usize>()) {
            break;
        }
        cards.push(card);
    }
    Ok(cards)
}

/// The first of a cause's simplest cases that has evidence.
fn example<'a>(run: &Run, cause: &'a Cause) -> Result<(&'a str, Option<Evidence>), record::Error> {
    for id in cause.ids.iter().take(Survey::EXAMPLES) {
        if let Some(evidence) = run.evidence(id)? {
            return Ok((id, Some(evidence)));
        }
    }
    Ok((cause.example(), None))
}

fn remarks(cause: &Cause) -> String {
    let fit = match cause.passing {
        0 => "No case that meets this condition passed.".to_owned(),
        _ if cause.condition.terms.is_empty() => "No condition on the axes sets these cases apart.".to_owned(),
        passing => format!("{} that meet this condition passed.", counted(passing as u64, "other case")),
    };
    let symptoms: Vec<_> =
        cause.symptoms.iter().map(|(name, count)| format!("{name} ({})", grouped(*count as u64))).collect();
    if symptoms.len() > 1 { format!("{fit} Symptoms: {}.", symptoms.join(", ")) } else { fit }
}
