/** \defgroup CUDA_TOYS Toys */
/**
 * \brief Spins a top; CUDA_ERROR_NO_DEVICE here is no result.
 * \return ::CUDA_SUCCESS, ::CUDA_ERROR_INVALID_VALUE, NOT_A_CODE
 * \sa ::CUDA_ERROR_NO_DEVICE
 */
CUresult cuToySpin(void);
/** \deprecated */
CUresult cuToyWind(void);
__attribute__((deprecated)) CUresult cuToyRattle(void);
