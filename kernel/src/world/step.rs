//! The step, as its list of stages.

use super::{StepReport, World};
use crate::dynamics::{Dim, NONE};

impl<D: Dim> World<'_, D> {
    /// Advances the world by its fixed `dt`.
    #[inline(never)]
    pub fn step(&mut self) -> StepReport {
        self.drop_unread_events();
        if self.joints.owes_events {
            self.with_joints(|stage, world| stage.report_breaks(world));
        }
        if self.first_awake != NONE {
            if core::mem::take(&mut self.disturbed) {
                self.absorb_changes();
            }
            let predicted = self.first_awake;
            let any_ccd = self.predict_motion();
            self.regroup_if_needed();
            self.update_contacts();
            self.find_new_contacts();
            self.predict_woken(predicted);
            self.regroup_if_needed();
            self.mute_ghost_contacts();
            self.split_shared_masses();
            self.run_substeps();
            self.announce_changes();
            self.relax();
            if any_ccd {
                self.sweep_ccd_bodies();
            }
            self.move_bodies();
            self.with_joints(|stage, world| stage.finish(world));
            if core::mem::take(&mut self.recheck_islands) && self.settings.sleep {
                self.put_quiet_islands_to_sleep();
            }
        }
        self.events.expiring = self.waiting_events();
        core::mem::replace(&mut self.report, StepReport::CLEAN)
    }

    fn regroup_if_needed(&mut self) {
        if self.regroup {
            self.regroup_contacts();
        }
    }
}
