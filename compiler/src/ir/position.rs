//! The inputs that say where a value is evaluated: position variables and vertex attributes.

use effuse_plan::Axis;

/// One coordinate of the position at which a value is evaluated.
///
/// `Op::Bind` gives variables their values. After substitution only [`Variable::PIXEL`] remains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Variable(u8);

impl Variable {
    /// The center of the pixel that a pass computes, from the bottom left.
    pub const PIXEL: [Self; 2] = Self::create_range(0);
    pub const UV: [Self; 2] = Self::create_range(2);
    /// The direction of the view ray.
    pub const RAY: [Self; 3] = Self::create_range(4);
    /// The local position, local normal, world position and world normal of a mesh's surface.
    pub const SURFACE: [Self; 12] = Self::create_range(7);
    pub(super) const COUNT: usize = 19;

    const NAMES: [&str; Self::COUNT] = [
        "pixel.x",
        "pixel.y",
        "uv.x",
        "uv.y",
        "ray.x",
        "ray.y",
        "ray.z",
        "local_position.x",
        "local_position.y",
        "local_position.z",
        "local_normal.x",
        "local_normal.y",
        "local_normal.z",
        "world_position.x",
        "world_position.y",
        "world_position.z",
        "world_normal.x",
        "world_normal.y",
        "world_normal.z",
    ];

    const fn create_range<const LENGTH: usize>(first: u8) -> [Self; LENGTH] {
        let mut range = [Self(first); LENGTH];
        let mut index = 0;
        while index < LENGTH {
            range[index].0 += index as u8;
            index += 1;
        }
        range
    }

    /// Returns the axis of a pixel coordinate, or `None` for any other variable.
    pub fn get_pixel_axis(self) -> Option<Axis> {
        Axis::BOTH.into_iter().find(|&axis| Self::PIXEL[axis as usize] == self)
    }

    /// Returns the name that dumps show. That of a pixel coordinate is also its expression in a shader.
    pub fn get_name(self) -> &'static str {
        Self::NAMES[usize::from(self.0)]
    }
}

/// A set of variables, with one bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VariableSet(u32);

impl VariableSet {
    pub(super) const ALL: Self = Self((1 << Variable::COUNT) - 1);

    pub(super) const fn from_variable(variable: Variable) -> Self {
        Self(1 << variable.0)
    }

    pub(super) const fn to_bits(self) -> u32 {
        self.0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Iterates over the variables in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Variable> {
        let variables = (0..Variable::COUNT as u8).map(Variable);
        variables.filter(move |&variable| self.0 & Self::from_variable(variable).0 != 0)
    }
}

impl FromIterator<Variable> for VariableSet {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        Self(variables.into_iter().fold(0, |bits, variable| bits | Self::from_variable(variable).0))
    }
}

/// One component of a mesh's vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VertexAttribute(u8);

impl VertexAttribute {
    pub const POSITION: [Self; 3] = [Self(0), Self(1), Self(2)];
    pub const NORMAL: [Self; 3] = [Self(3), Self(4), Self(5)];
    pub const UV: [Self; 2] = [Self(6), Self(7)];
    /// The position, the normal and the uv, as in the WGSL struct `Vertex`.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Returns the path of the component in the WGSL struct `Vertex`.
    pub fn get_name(self) -> &'static str {
        const NAMES: [&str; 8] =
            ["position.x", "position.y", "position.z", "normal.x", "normal.y", "normal.z", "uv.x", "uv.y"];
        NAMES[usize::from(self.0)]
    }
}
