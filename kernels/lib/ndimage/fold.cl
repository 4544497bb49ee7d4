/* Brings a coordinate from beyond the ends of an axis to within two steps of them, where its neighbours have
 * the same values. A tie between those is left to fall as it does in SciPy. It comes after border.cl.
 * Holes: NAME; COORDINATE. */
COORDINATE NAME(COORDINATE at, long length, int mode) {
    if (mode == BORDER_GRID_CONSTANT) return at > length + 1 ? length + 1 : at > -2 ? at : -2;
    if (mode == BORDER_NEAREST) return at > 0 ? length - 1 : 0;
    if (length == 1 || !isfinite(at)) return 0;
    COORDINATE period = mode == BORDER_WRAP ? length - 1 : border_period(length, mode);
    COORDINATE rest = fmod(at, period), shift = mode == BORDER_REFLECT;
    if (mode == BORDER_WRAP || mode == BORDER_GRID_WRAP) return at < 0 ? rest + period : rest;
    if (at > 0) return rest < length ? rest : period - rest - shift;
    bool twice = mode == BORDER_REFLECT ? rest < -length : rest <= 1 - length;
    return twice ? rest + period : -rest - shift;
}
