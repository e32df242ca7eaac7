WRONG = {}
RIGHT = {}
HARMLESS = {}
