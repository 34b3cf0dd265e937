"""Tasks as a domain declares them: their fields, their limits and their acts."""
