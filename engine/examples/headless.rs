//! Renders a shipped graph and one built in code, with no window: `cargo run --release --example headless`.

use effuse::{Effect, Engine, Graph, Node, Param, Type};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::headless()?;

    let mut rain = Effect::new(&engine, &Graph::shipped("rain")?)?;
    rain.set("rain", 0.6)?;
    rain.image([1280, 720], 12.0)?.save("rain.png")?;

    let mut graph = Graph { output: Some("@framed".into()), ..Graph::default() };
    graph.params.insert("scale".into(), Param::new(Type::Float, 8));
    graph.add("cells", Node::new("voronoi").with("scale", "$scale"));
    graph.add("framed", Node::new("vignette").with("input", "@cells"));
    let mut cells = Effect::new(&engine, &graph)?;
    cells.set("scale", 12)?;
    cells.image([512, 512], 0.0)?.save("cells.png")?;

    println!("Wrote rain.png and cells.png");
    Ok(())
}
