"""What visitors bring and take away: tables, links, saved runs, films and pages."""
