"""What every route shares: the middleware, errors and bodies."""
