/**
 * The device objects: devices, memory, kernels and errors as Java objects, on top of the raw bindings.
 *
 * <p>Start at {@link cubind.CudaDevice#get}. These rules hold throughout:
 *
 * <ul>
 *   <li>Any thread may use any object, virtual threads included, and no context needs to be made
 *       current. Only the builders {@link cubind.KernelArguments} and {@link cubind.JitOptions} must
 *       not be changed while another thread uses them.
 *   <li>What is {@link java.lang.AutoCloseable} is freed by {@code close}. A later use throws
 *       {@link java.lang.IllegalStateException}, and a second {@code close} does nothing. If another
 *       thread's call or a captured graph still uses the object, it is freed when that ends.
 *   <li>An object that is dropped unclosed is freed once it is unreachable, unless its raw handle or
 *       address was asked for: that stays valid until {@code close}.
 *   <li>A thread that is capturing a stream must name that stream. Launches, copies, fills and callbacks
 *       that name none throw {@link java.lang.IllegalStateException} there.
 *   <li>The offset and length of a Java array count elements. Everything else counts bytes.
 *   <li>A call that the driver fails throws {@link cubind.CudaException}.
 * </ul>
 */
@NullMarked
package cubind;

import org.jspecify.annotations.NullMarked;
