"""What every node from a robot's file runs with: blackboards, ports, scripts and SKIPPED."""
