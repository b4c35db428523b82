package io.varve.sql.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stands behind one of JDBC's wide interfaces, so that a subclass has only the methods that do
 * something. A call goes to its public method of the same signature, and else to {@link #other}.
 * Each call holds the connection's lock, is refused once the object is closed, and fails only with
 * an {@link SQLException}.
 */
abstract class Facade<T> implements InvocationHandler {
  private static final Set<String> ANY_THREAD = Set.of("cancel", "abort", "isClosed", "isValid");
  private static final @Nullable Object[] NO_ARGUMENTS = {};
  private static final ClassValue<Map<Method, Optional<Method>>> TARGETS =
      new ClassValue<>() {
        @Override
        protected Map<Method, Optional<Method>> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** What the app holds. */
  final T self;

  final Lock lock;
  private final Class<? extends T> api;
  private final Map<Method, Optional<Method>> targets = TARGETS.get(getClass());

  Facade(Class<? extends T> api, Lock lock) {
    this.api = api;
    this.lock = lock;
    this.self =
        api.cast(Proxy.newProxyInstance(Facade.class.getClassLoader(), new Class<?>[] {api}, this));
  }

  /** For an object that never changes or closes. */
  Facade(Class<? extends T> api) {
    this(api, new ReentrantLock());
  }

  /** Throws if the object is closed. */
  void requireOpen() throws SQLException {}

  /** Answers a call for which there is no method. */
  @Nullable Object other(Method method, @Nullable Object[] arguments) throws SQLException {
    throw SqlErrors.unsupported(
        Arrays.stream(method.getParameterTypes())
            .map(Class::getSimpleName)
            .collect(
                Collectors.joining(", ", api.getSimpleName() + "." + method.getName() + "(", ")")));
  }

  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(self);
  }

  public <U> U unwrap(Class<U> type) throws SQLException {
    if (!type.isInstance(self)) {
      throw SqlErrors.misuse("This " + api.getSimpleName() + " is no " + type.getName() + ".");
    }
    return type.cast(self);
  }

  @Override
  public String toString() {
    return "Varve " + api.getSimpleName();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public final @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] given) throws Throwable {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    String name = method.getName();
    if (method.getDeclaringClass() == Object.class) {
      return name.equals("equals") ? proxy == arguments[0] : method.invoke(this);
    }
    if (ANY_THREAD.contains(name)) {
      return dispatch(method, arguments);
    }
    lock.lock();
    try {
      if (!name.equals("close") && !name.startsWith("getDriver")) {
        requireOpen();
      }
      return dispatch(method, arguments);
    } catch (SQLException e) {
      // The one setter that may throw only this subclass.
      throw name.equals("setClientInfo")
          ? new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e)
          : e;
    } finally {
      lock.unlock();
    }
  }

  private @Nullable Object dispatch(Method method, @Nullable Object[] arguments) throws Throwable {
    Optional<Method> target = targets.get(method);
    if (target == null) {
      target = targets.computeIfAbsent(method, this::find);
    }
    try {
      return target.isPresent() ? target.get().invoke(this, arguments) : other(method, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? SqlErrors.translate(cause)
          : requireNonNull(e.getCause());
    } catch (RuntimeException e) {
      throw SqlErrors.translate(e);
    }
  }

  private Optional<Method> find(Method method) {
    try {
      return Optional.of(getClass().getMethod(method.getName(), method.getParameterTypes()));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }

  /** Runs one of the interface's default methods. */
  final @Nullable Object inherited(Method method, @Nullable Object[] arguments)
      throws SQLException {
    try {
      return InvocationHandler.invokeDefault(self, method, arguments);
    } catch (SQLException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable undeclared) {
      throw new IllegalStateException(undeclared);
    }
  }
}
