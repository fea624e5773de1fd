//! The window or canvas.

use oriel_shell::Window;

use crate::functions;

functions! { window:
    /// Asks to hide the pointer and hold it, or to let it go. A browser grants it at the player's next click.
    fn lock_pointer(cx, locked: bool) -> () {
        cx.world_mut()?.resource_mut::<Window>().map(|window| window.lock_pointer(locked))
    }

    /// Asks to fill the screen, or to stop. A browser grants it at the player's next click or key.
    fn set_fullscreen(cx, fullscreen: bool) -> () {
        cx.world_mut()?.resource_mut::<Window>().map(|window| window.set_fullscreen(fullscreen))
    }

    /// Says whether the player is writing, so that an input method or a phone's keyboard is offered.
    fn set_typing(cx, typing: bool) -> () {
        cx.world_mut()?.resource_mut::<Window>().map(|window| window.set_typing(typing))
    }

    /// Whether the pointer is locked.
    fn is_pointer_locked(cx) -> bool {
        cx.world()?.resource().map(Window::is_pointer_locked)
    }

    /// Whether it fills the screen.
    fn is_fullscreen(cx) -> bool {
        cx.world()?.resource().map(Window::is_fullscreen)
    }

    /// Whether it can be seen and has the keyboard.
    fn is_focused(cx) -> bool {
        cx.world()?.resource().map(Window::is_focused)
    }
}
