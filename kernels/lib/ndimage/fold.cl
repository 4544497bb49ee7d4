/* Brings a coordinate from beyond the ends of an axis to near them, where the neighbours that a spline of
 * that order weighs have the same values. A tie between those is left to fall as it does in SciPy. It comes
 * after border.cl. Holes: FOLD, its name; COORDINATE. */
COORDINATE FOLD(COORDINATE at, long length, int mode, int order) {
    if (mode == BORDER_GRID_CONSTANT || mode == BORDER_NEAREST) {
        const int margin = order / 2 * 2 + (mode == BORDER_GRID_CONSTANT ? 2 : 0);
        return at > length - 1 + margin ? length - 1 + margin : at > -margin ? at : -margin;
    }
    if (length == 1 || !isfinite(at)) return 0;
    COORDINATE period = mode == BORDER_WRAP ? length - 1 : border_period(length, mode);
    COORDINATE rest = fmod(at, period), shift = mode == BORDER_REFLECT;
    if (mode == BORDER_WRAP || mode == BORDER_GRID_WRAP) return at < 0 ? rest + period : rest;
    if (at > 0) return rest < length ? rest : period - rest - shift;
    bool twice = mode == BORDER_REFLECT ? rest < -length : rest <= 1 - length;
    return twice ? rest + period : -rest - shift;
}
