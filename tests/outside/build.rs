fn main() -> Result<(), host_sim::Error> {
    host_sim::build_scene("level.toml")
}
