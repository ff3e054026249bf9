"""The four parts of the Simulation page, and the controls that run a study."""
