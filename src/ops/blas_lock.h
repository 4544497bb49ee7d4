/* Calls into OpenBLAS from several threads take turns, and `fork` waits for the one under way, whose workers
 * OpenBLAS would otherwise stop beneath it. */
#ifndef CLUA_OPS_BLAS_LOCK_H
#define CLUA_OPS_BLAS_LOCK_H

/* Only once the library is loaded. */
void clua_blas_lock(void);
void clua_blas_unlock(void);

#endif
