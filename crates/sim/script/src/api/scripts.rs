//! Plugins that are assets.

use oriel_core::{Guid, Handle};

use crate::{dispose_script, functions, install_script, scripts::is_running};

functions! { scripts:
    /// Loads a `*.plugin.ts` asset and starts it between ticks, unless it is installed already.
    fn install(cx, script: Guid) -> () {
        install_script(cx.world_mut()?, Handle::new(script))
    }

    /// Stops an installed script at the end of this update, and undoes all that it added.
    fn dispose(cx, script: Guid) -> () {
        dispose_script(cx.world_mut()?, Handle::new(script));
        Ok(())
    }

    /// Whether a script has started and not stopped.
    fn is_running(cx, script: Guid) -> bool {
        Ok(is_running(cx.world()?, script))
    }
}
