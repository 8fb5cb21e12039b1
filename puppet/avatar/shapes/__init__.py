"""Driving an avatar that has shapes of its own: ARKit's, visemes, VRM's presets, or any others."""
