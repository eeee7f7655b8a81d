"""The six gates. Each `check` yields every reason that its gate does not hold."""
