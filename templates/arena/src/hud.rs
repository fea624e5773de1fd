//! What only a player sees: bodies, name plates, the score and the chat field. None of it is replicated.

use oriel::prelude::*;

use crate::{
    pitch::{Score, Scored},
    players::{Player, Say},
};

/// A text that the game keeps up to date.
#[derive(Component, Default)]
struct Readout {
    of: Subject,
}

#[derive(Label, Clone, Copy, Default)]
enum Subject {
    #[default]
    Score,
    Banner,
    /// The player that it hangs from.
    Player,
}

#[derive(Resource, Default)]
struct Banner {
    text: String,
    /// When it goes, by `Time.elapsed`.
    until: f64,
}

const COLORS: [[f32; 4]; 4] =
    [[0.05, 0.3, 0.9, 1.0], [0.9, 0.06, 0.15, 1.0], [0.9, 0.7, 0.05, 1.0], [0.5, 0.1, 0.8, 1.0]];

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<Readout>()?;
    scope.resource(Banner::default())?;
    scope.system(Update, dress)?;
    scope.system(Update, oriel::system_set("hud").run_if(|net: Res<Net>| net.player() > 0))?;
    scope.system(Update, chat.in_set("hud"))?;
    scope.system(Update, read_out.in_set("hud"))
}

fn dress(net: Res<Net>, new: Query<(Entity, &Replicated), Added<Player>>, mut commands: Commands) {
    for (player, mark) in &new {
        let mut transform = Transform::at(vec3(0.0, 0.7, 0.0));
        transform.scale = vec3(0.8, 1.4, 0.8);
        let color = MaterialValues::default().with("baseColor", COLORS[(mark.owner as usize + 3) % COLORS.len()]);
        commands.spawn((
            ChildOf(player),
            Name::new("body"),
            transform,
            MeshRenderer::new(BuiltinMesh::Cylinder),
            color,
        ));
        if net.player() > 0 {
            let text =
                Text::new("").with_size(22.0).with_weight(700u16).with_align(TextAlign::Center).with_outline(2.0);
            let (over, of) = (UiFollow::default().with_offset(vec3(0.0, 2.0, 0.0)), Subject::Player);
            commands.spawn((ChildOf(player), Name::new("label"), over, text, Readout { of }));
        }
    }
}

fn chat(
    events: EventReader<UiEvent>,
    mut net: ResMut<Net>,
    mut fields: Query<(&mut Text, &mut Control)>,
) -> Result<()> {
    for event in events.iter().filter(|event| event.kind == UiEventKind::Submit) {
        net.send(Say { player: 0, text: event.text.clone() });
        let (mut text, mut control) = fields.get_mut(event.entity)?;
        (text.value, control.focused) = (String::new(), false);
    }
    Ok(())
}

fn read_out(
    (net, time, score): (Res<Net>, Res<Time>, Res<Score>),
    (goals, mut banner): (EventReader<Scored>, ResMut<Banner>),
    players: Query<&Player>,
    mut readouts: Query<(&Readout, &mut Text, &ChildOf)>,
) {
    if let Some(Scored { name }) = goals.last() {
        let text = if name.is_empty() { "Goal!".into() } else { format!("{name} scores!") };
        *banner = Banner { text, until: time.elapsed + 2.0 };
    }
    for (readout, mut text, parent) in &mut readouts {
        let value = match (readout.of, players.find(parent.0)) {
            (Subject::Score, _) => format!("{} {}", score.0, if score.0 == 1 { "goal" } else { "goals" }),
            (Subject::Banner, _) if !net.is_connected() => "Reconnecting…".into(),
            (Subject::Banner, _) if time.elapsed < banner.until => banner.text.clone(),
            (Subject::Player, Some(Player { name, away: true, .. })) => format!("{name} (away)"),
            (Subject::Player, Some(Player { name, said, .. })) => format!("{said}\n{name}").trim_start().into(),
            _ => String::new(),
        };
        if text.value != value {
            text.value = value;
        }
    }
}
