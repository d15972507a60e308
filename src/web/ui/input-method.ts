/** What every browser gives as the code of a key that an input method has taken. */
const IME_KEY_CODE = 229;

/** Safari ends a composition before the Enter that commits it, so `isComposing` alone misses that key. */
export const isForInputMethod = ({ isComposing, keyCode }: KeyboardEvent) => isComposing || keyCode === IME_KEY_CODE;
