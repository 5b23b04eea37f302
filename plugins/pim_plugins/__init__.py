"""The plugins that come with Eigentag. Each uses only `pim.api`, as an outside plugin would."""
