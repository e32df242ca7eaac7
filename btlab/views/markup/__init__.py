"""Small pieces of HTML and text that several views use."""
