"""Average mutual information profiles (Newcomb and Sayood 2021)."""
