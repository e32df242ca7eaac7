"""The parts of a deck of slides. Python makes its blocks, and the browser lays them out."""
