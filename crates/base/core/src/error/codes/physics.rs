//! The errors of physics.

super::section! {
    /// A dynamic or kinematic body, or a character, has a static `Mobility`. It is still simulated and drawn.
    StaticBodyMoves = "static-body-moves" { entity: String, body: String }
    expected "`{entity}` to have no static `Mobility`, since physics moves it as a {body} body"
    hint "remove its `Mobility`, or make the body fixed";

    /// A body's position or velocity stopped being a number. It is left out until one of its components is written.
    BodyDiverged = "body-diverged" { entity: String }
    expected "the motion of `{entity}` to stay finite"
    hint "look for a huge force, speed or ratio of masses, or for joints that contradict each other";
}
