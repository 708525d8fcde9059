"""Razavi Ghods et al.: manifold + DLSR."""
