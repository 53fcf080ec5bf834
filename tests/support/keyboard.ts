import type { Locator } from 'playwright-core';
import { until } from './waiting.ts';

/**
 * Works a control as someone without a mouse would. It waits until the control takes the focus and is in the tab
 * order, which one that is hidden, disabled, behind a dialog or made only for clicks never is.
 */
export async function byKeyboard(control: Locator, key = 'Enter') {
  const takesFocus = (element: HTMLElement) => {
    element.focus();
    const hasFocus = (element.getRootNode() as Document).activeElement === element;
    return hasFocus && element.tabIndex >= 0 && element.ariaDisabled !== 'true';
  };
  await until(() => control.evaluate(takesFocus));
  await control.press(key);
}
