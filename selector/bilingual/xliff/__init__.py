"""XLIFF 1.2 and 2, and what TMX shares with them: safe XML and inline codes."""
