package io.freshet.system.surface;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/** What an application can compile against in a class, one fact a line. */
final class Signatures {
  private Signatures() {}

  /** With the classes inside it. Empty if it is hidden. */
  static List<String> of(Class<?> type) throws IllegalAccessException {
    if (!isVisible(type.getModifiers())) {
      return List.of();
    }
    List<String> facts = kind(type);
    for (Field field : type.getDeclaredFields()) {
      if (isVisible(field.getModifiers())) {
        // A compiler copies a constant's value into the application.
        boolean constant = Modifier.isStatic(field.getModifiers()) && !field.isEnumConstant();
        facts.add(
            shortened(type, field.toGenericString()) + (constant ? " = " + field.get(null) : ""));
      }
    }
    List<Executable> calls = new ArrayList<>(List.of(type.getDeclaredConstructors()));
    calls.addAll(List.of(type.getDeclaredMethods()));
    for (Executable call : calls) {
      if (isVisible(call.getModifiers()) && !call.isSynthetic()) {
        facts.add(shortened(type, call.toGenericString()).replace("synchronized ", ""));
      }
    }
    facts.replaceAll(fact -> type.getName() + ": " + fact);
    for (Class<?> inner : type.getDeclaredClasses()) {
      facts.addAll(of(inner));
    }
    return facts;
  }

  private static List<String> kind(Class<?> type) {
    List<String> facts = new ArrayList<>();
    facts.add(Modifier.toString(type.getModifiers()) + (type.isInterface() ? "" : " class"));
    if (!type.isInterface() && type.getSuperclass() != Object.class) {
      facts.add("extends " + type.getSuperclass().getName());
    }
    for (Type parent : type.getGenericInterfaces()) {
      facts.add("implements " + parent.getTypeName());
    }
    if (Serializable.class.isAssignableFrom(type) && !type.isEnum()) {
      facts.add("serialVersionUID " + ObjectStreamClass.lookup(type).getSerialVersionUID());
    }
    return facts;
  }

  private static String shortened(Class<?> type, String signature) {
    return signature.replace(type.getName() + ".", "").replace("java.lang.", "");
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
