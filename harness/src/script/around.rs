//! The bindings and state around an upload.

use super::build::Builder;
use super::{Argument, Attachment, Render, Side, Slot, Step};
use crate::matrix::{Around, Entry, Plan, Unit};
use crate::spec::{Api, Token, token};

/// A unit that no case makes active for its upload.
const SPARE_UNIT: u32 = 2;

impl Builder<'_> {
    fn unit(&self) -> u32 {
        match self.case.unit {
            Unit::First => 0,
            Unit::Second => 1,
            Unit::Eighth => 7,
            Unit::Last => self.caps.limits.units - 1,
        }
    }

    /// Binds the texture where the call looks for it, and another one wherever a wrong driver might look.
    pub fn bind(&mut self) {
        let (kind, unit, dsa) = (self.plan.shape.kind, self.unit(), self.case.entry == Entry::Dsa);
        let decoy = dsa || unit != 0;
        if decoy && self.case.around != Around::Bystander {
            self.push(Step::Generate(Slot::Other));
        }
        if unit != 0 {
            self.push(Step::Bind(kind, Some(Slot::Other)));
            self.push(Step::ActiveUnit(unit));
        }
        self.push(Step::Bind(kind, Some(if dsa { Slot::Other } else { Slot::Main })));
    }

    pub fn unbind(&mut self) {
        self.push(Step::Bind(self.plan.shape.kind, None));
        if self.unit() != 0 {
            self.push(Step::ActiveUnit(0));
            self.push(Step::Bind(self.plan.shape.kind, None));
        }
    }

    /// Sets up what surrounds the upload, or takes it down.
    pub fn around(&mut self, entering: bool) {
        let (es2, plan) = (self.case.api == Api::Es2, self.plan);
        let switch = |token: Token| if entering { Render::Enable(token) } else { Render::Disable(token) };
        let pack = |name: Token, value: i32, default: i32| Render::Pack(name, if entering { value } else { default });
        let mut renders = match self.case.around {
            Around::Scissor => vec![Render::Scissor, switch(token!(SCISSOR_TEST))],
            Around::Masks => vec![Render::Masks(!entering)],
            Around::Blend => vec![Render::KeepDestination, switch(token!(BLEND))],
            Around::Srgb => vec![switch(token!(FRAMEBUFFER_SRGB))],
            Around::Tests => {
                let tests = [token!(DEPTH_TEST), token!(STENCIL_TEST), token!(CULL_FACE), token!(RASTERIZER_DISCARD)];
                tests[..4 - usize::from(es2)].iter().map(|&test| switch(test)).chain([Render::FailTests]).collect()
            }
            Around::Pack => {
                let packs = [
                    pack(token!(PACK_ALIGNMENT), 8, 4),
                    pack(token!(PACK_ROW_LENGTH), 3, 0),
                    pack(token!(PACK_SKIP_ROWS), 1, 0),
                    Render::PackBuffer(entering),
                ];
                packs[..if es2 { 1 } else { 4 }].to_vec()
            }
            Around::Shared if entering => {
                // Binding it again afterwards is what makes another context's change visible (GL §5.3.3).
                self.push(Step::Bind(plan.shape.kind, None));
                return self.push(Step::Switch(Side::Shared));
            }
            Around::Shared => return self.push(Step::Switch(Side::Main)),
            Around::Attached | Around::Cleared if !entering => return self.push(Step::Detach(self.attachment().point)),
            Around::Attached => return self.push(Step::Attach(self.attachment())),
            Around::Cleared => {
                self.push(Step::Attach(self.attachment()));
                return self.push(Step::Clear(plan.shape.format));
            }
            Around::Swizzled => {
                let [red, blue] = if entering { [token!(BLUE), token!(RED)] } else { [token!(RED), token!(BLUE)] };
                self.parameter(token!(TEXTURE_SWIZZLE_R), Argument::Token(red));
                return self.parameter(token!(TEXTURE_SWIZZLE_B), Argument::Token(blue));
            }
            Around::MaxLevel => {
                let last = if entering { 0 } else { plan.shape.levels.end as i32 - 1 };
                return self.parameter(token!(TEXTURE_MAX_LEVEL), Argument::Number(last));
            }
            Around::TwoUnits => {
                self.push(Step::ActiveUnit(SPARE_UNIT));
                self.push(Step::Bind(plan.shape.kind, entering.then_some(Slot::Main)));
                return self.push(Step::ActiveUnit(0));
            }
            _ => return,
        };
        renders.retain(|render| {
            entering || !matches!(render, Render::Scissor | Render::KeepDestination | Render::FailTests)
        });
        renders.into_iter().for_each(|render| self.push(Step::Render(render)));
    }

    fn parameter(&mut self, name: Token, value: Argument) {
        let kind = self.plan.shape.kind;
        self.push(Step::Bind(kind, Some(Slot::Main)));
        self.push(Step::Parameter(kind, name, value));
    }

    /// The first slice of the upload.
    pub fn attachment(&self) -> Attachment {
        let Plan { shape, level, region, .. } = self.plan;
        let point = match (shape.format.has_depth(), shape.format.has_stencil()) {
            (true, _) => token!(DEPTH_ATTACHMENT),
            (_, true) => token!(STENCIL_ATTACHMENT),
            _ => token!(COLOR_ATTACHMENT0),
        };
        let slice = region.offset[2].min(self.plan.level_size()[2] - 1);
        Attachment { slot: Slot::Main, kind: shape.kind, point, level: *level, slice }
    }
}
