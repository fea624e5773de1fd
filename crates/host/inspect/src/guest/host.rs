//! The game's host: its report, its page, and its GPU.

use oriel_core::{Result, Value, json};
use oriel_shell::Page;

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Nothing {});

arguments!(Post {
    /// A message, which the game finds in its next tick as if its page had sent it.
    message: Option<Value> = Parameter::positional("JSON", Kind::Json),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("page", "Stands in for the game's page.", page)
            .offered("The reply has all that the game has `shown` to its page.", r#"oriel page '{"buy":"sword"}'"#),
        GuestOperation::new("report", "Gives the execution report.", async |guest: &mut Guest, _: Nothing| {
            Ok(guest.frames.describe())
        })
        .offered("It has `workers`, `world`, `renderer`, `frames`, `startup`, `pipelines`, `effects`, `targets`, `events` and `fault`.", "oriel report"),
        GuestOperation::new("lose-device", "Loses the GPU device, as a driver reset would.", lose_device).offered(
            "The reply is the `renderer` of the report, once a new device has drawn. A third loss ends the game.",
            "oriel lose-device",
        ),
    ]
}

async fn page(guest: &mut Guest, Post { message }: Post) -> Result<Value> {
    message.into_iter().for_each(|message| guest.frames.app.post(message));
    Ok(json!({ "shown": guest.world()?.resource::<Page>()?.shown() }))
}

async fn lose_device(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let losses = |guest: &Guest| guest.frames.describe()["renderer"]["losses"].take();
    let before = losses(guest);
    guest.frames.lose_device();
    // A browser tells of the loss in its own time.
    while guest.frames.launch.draw && losses(guest) == before {
        guest.frames.exact_frame().await?;
    }
    Ok(guest.frames.describe()["renderer"].take())
}
